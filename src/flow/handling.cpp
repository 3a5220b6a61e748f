#include "flow/handling.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "document/quantities.hpp"

namespace quoin::flow {
namespace {

void check_size(const Flow& flow, std::size_t size, Failure::Blame blame, std::string_view what) {
    if (size > flow.size_limit) {
        throw Failure{blame, fmt::format("{} has {} bytes, and the flow's size_limit is {}", what,
                                         size, document::size_text(flow.size_limit))};
    }
}

void check_whole(const Message& message, Failure::Blame blame) {
    if (message.is_fragment()) {
        throw Failure{blame,
                      "its segments cannot be joined, since they differ in CCSID or encoding"};
    }
}

/// A message must not send itself round for ever, nor pass for the flow's own state.
void check_choice(const Flow& flow, const Put& put) {
    using Role = QueueUse::Role;
    const auto is_barred = [&](const QueueUse& use) {
        const bool is_read = use.role == Role::input || use.role == Role::replies;
        return use.name == put.queue &&
               (use.role == Role::state ||
                (is_read && put.choice == Put::Choice::by_message && put.queue_manager.empty()));
    };
    if (put.choice != Put::Choice::by_flow && std::ranges::any_of(flow.queues, is_barred)) {
        throw Failure{Failure::Blame::sender,
                      "the message has chosen " + put.queue + ", which the flow itself reads"};
    }
}

/// The longest body among an effect's messages.
struct LongestBody {
    std::size_t operator()(const auto& effect) const { return effect.message.body.bytes().size(); }
    std::size_t operator()(const Answer& answer) const { return answer.body.bytes().size(); }

    std::size_t operator()(const Pause& pause) const {
        std::size_t longest = 0;
        for (const Leg& leg : pause.legs) {
            longest = std::max(longest, (*this)(leg.request));
        }
        return longest;
    }
};

void check_effects(const Flow& flow, const Job& job) {
    for (const Effect& effect : job.effects) {
        check_size(flow, std::visit(LongestBody{}, effect), Failure::Blame::flow, "the result");
        if (const auto* put = std::get_if<Put>(&effect)) {
            check_choice(flow, *put);
        } else if (const auto* pause = std::get_if<Pause>(&effect)) {
            for (const Leg& leg : pause->legs) {
                check_choice(flow, leg.request);
            }
        }
    }
}

void run_to_the_end(const Flow& flow, const Step* first, Job& job) {
    run_steps(first, job);
    if (job.effects.empty() && !job.is_delivered && !job.is_discarded) {
        throw Failure{Failure::Blame::flow,
                      "the message reached the end of the flow without going anywhere. If that is "
                      "meant, add the step discard"};
    }
    check_effects(flow, job);
}

}  // namespace

void run_steps(const Step* first, Job& job) {
    for (const Step* step = first; step != nullptr;) {
        step = within(*step, [&] { return step->run(job); });
    }
}

void start_job(const Flow& flow, Job& job) {
    if (!flow.entrance) {  // An entrance has its own check, before it reads a request.
        check_size(flow, job.original.body.bytes().size(), Failure::Blame::sender, "the message");
    }
    check_whole(job.original, Failure::Blame::sender);
    run_to_the_end(flow, flow.first, job);
}

void resume_job(const Flow& flow, const Junction& junction, const std::vector<Return>& returns,
                Job& job) {
    const Step* next = within(junction, [&] {
        std::size_t size = 0;
        for (const Return& each : returns) {
            if (each.reply) {
                check_whole(*each.reply, Failure::Blame::back_end);
                size += each.reply->body.bytes().size();
            }
        }
        check_size(flow, size, Failure::Blame::back_end, "what the back ends replied");
        return junction.resume(job, returns);
    });
    run_to_the_end(flow, next, job);
}

void run_error_steps(const Flow& flow, const Failure& failure, Job& job) {
    job.message = job.original;
    job.effects.clear();
    job.http_status = failure.http_status();
    job.variables["error:cause"] = failure.what();
    job.variables["error:step"] = failure.step;
    run_steps(flow.on_error, job);
    check_effects(flow, job);
}

Failure after_failed_error_steps(const Failure& first, const Failure& second) {
    Failure both{first.blame,
                 fmt::format("{}; and on_error failed too: {}", first.what(), second.what())};
    both.step = first.step;
    both.status = first.status;
    return both;
}

}  // namespace quoin::flow
