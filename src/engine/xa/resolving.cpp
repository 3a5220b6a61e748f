#include "engine/xa/resolving.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/xa/branches.hpp"

namespace quoin::engine {
namespace {

BranchSummary summarise(const Branch& branch) {
    BranchSummary summary{branch.record};
    if (!branch.record.is_stored() && !branch.is_in_use()) {
        summary.record.state = BranchState::idle;
    }
    const auto note = [&queues = summary.queues](const UnitOfWork& work) {
        for (const UnitOfWork::Step& step : work.steps()) {
            const QueueName name{step.queue->name()};
            if (queues.size() < BranchSummary::most_queues &&
                std::ranges::count(queues, name) == 0) {
                queues.push_back(name);
            }
        }
    };
    note(branch.work);
    for (const Participant& participant : branch.participants) {
        if (participant.association == Association::active) {
            note(participant.connection->unit_of_work);
        }
    }
    return summary;
}

XaAnswer check(const Branch* branch, const ResolveRequest& request) {
    const std::string name = transaction_name(request.number);
    if (branch == nullptr) {
        return {XaCode::unknown_xid, fmt::format("Transaction {} is not known.", name)};
    }
    const BranchState state = branch->record.state;
    if (request.resolution == Resolution::forget && !is_heuristic(state)) {
        return {XaCode::out_of_turn,
                fmt::format("Transaction {} has not been completed heuristically.", name)};
    }
    if (request.resolution != Resolution::forget && state != BranchState::prepared) {
        return {XaCode::out_of_turn,
                fmt::format("Transaction {} is not in doubt: it {}.", name,
                            is_heuristic(state) ? "has been resolved already" : "is not prepared")};
    }
    return {};
}

std::string_view past_tense_of(Resolution resolution) {
    if (resolution == Resolution::forget) {
        return "Forgot";
    }
    return resolution == Resolution::commit ? "Heuristically committed"
                                            : "Heuristically backed out";
}

}  // namespace

void summarise_branches(Call<XaAnswer> call) {
    const Core& core = call.core();
    std::vector<BranchSummary> summaries;
    for (const auto& [xid, branch] : core.branches->all()) {
        summaries.push_back(summarise(branch));
    }
    std::ranges::sort(summaries, {},
                      [](const BranchSummary& summary) { return summary.record.number; });
    core.store.when_current(call.answer_later(XaAnswer{.branches = std::move(summaries)}));
}

void resolve_branch(Call<XaAnswer> call, const ResolveRequest& request) {
    Core& core = call.core();
    Branch* branch = core.branches->find(request.number);
    if (XaAnswer refusal = check(branch, request); refusal.code != XaCode::ok) {
        core.store.when_current(call.answer_later(std::move(refusal)));
        return;
    }
    // The log tells of it once it is so, even if the administrator has gone by then.
    Job done = [call = std::move(call),
                entry =
                    fmt::format("{} transaction {} ({}), as asked by {}",
                                past_tense_of(request.resolution), transaction_name(request.number),
                                describe(branch->record.xid), request.requester)]() mutable {
        call.core().diagnostics.warning(entry);
        call.answer(XaAnswer{});
    };
    if (request.resolution == Resolution::forget) {
        core.branches->forget(*branch, std::move(done));
    } else {
        core.branches->decide_heuristically(
            *branch,
            request.resolution == Resolution::commit ? Decision::commit : Decision::roll_back,
            std::move(done));
    }
}

}  // namespace quoin::engine
