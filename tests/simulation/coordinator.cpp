#include "tests/simulation/coordinator.hpp"

#include <iterator>
#include <map>

#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {
namespace {

using engine::XaAnswer;
using Stage = ModelBranch::Stage;
using Verb = engine::XaRequest::Verb;

Stage stage_of(BranchState state) {
    if (state == BranchState::prepared) {
        return Stage::prepared;
    }
    return state == BranchState::heuristically_committed ? Stage::forced_to_commit
                                                         : Stage::forced_to_back_out;
}

std::map<Xid, BranchRecord> stored_branches(Rig& rig) {
    Application application{rig};
    const XaAnswer listed = application.list_branches().value();
    std::map<Xid, BranchRecord> records;
    for (const BranchSummary& branch : listed.branches) {
        if (branch.record.is_stored()) {
            records.emplace(branch.record.xid, branch.record);
        }
    }
    application.xa({.verb = Verb::open});
    const XaAnswer scan =
        application.xa({.verb = Verb::recover, .flags = xa_flag::start_scan, .count = INT32_MAX});
    expect(scan.recovered.size() == records.size(), "a recovery scan finds what is listed");
    return records;
}

}  // namespace

void Coordinator::act() {
    auto& branches = world_.branches;
    if (random_.one_in(100)) {
        lose_connection();
    } else if (!is_in_call_ && !branches.empty()) {
        auto& [xid, branch] = *std::next(branches.begin(), random_.below(branches.size()));
        if (branch.asked == branch.stage && (!branch.lingers || random_.one_in(200))) {
            advance(xid, branch);
        }
    }
}

void Coordinator::lose_connection() {
    is_in_call_ = false;
    connection_.reset();
}

void Coordinator::connect() {
    connection_ = world_.rig.queue_manager->connect({}).value();
    connection_->xa({.verb = Verb::open}, [](const Outcome<XaAnswer>&) {});
}

void Coordinator::advance(const Xid& xid, ModelBranch& branch) {
    if (!connection_) {
        connect();
    }
    branch.stage == Stage::prepared ? decide(xid, branch) : acknowledge(xid, branch);
}

void Coordinator::decide(const Xid& xid, ModelBranch& branch) {
    const bool commits = !random_.one_in(3);
    branch.unit->fate = commits ? Fate::committing : Fate::backing_out;
    if (branch.number != 0 && random_.one_in(3)) {
        ++world_.heuristic_decisions;
        branch.asked = commits ? Stage::forced_to_commit : Stage::forced_to_back_out;
        connection_->resolve({branch.number, commits ? Resolution::commit : Resolution::roll_back},
                             on_answer(xid, XaCode::ok));
    } else {
        branch.asked = Stage::unknown;
        connection_->xa({.verb = commits ? Verb::commit : Verb::roll_back, .xid = xid},
                        on_answer(xid, XaCode::ok));
    }
}

void Coordinator::acknowledge(const Xid& xid, ModelBranch& branch) {
    if (random_.one_in(2)) {
        branch.asked = Stage::unknown;
        connection_->xa({.verb = Verb::forget, .xid = xid}, on_answer(xid, XaCode::ok));
    } else {
        connection_->xa(
            {.verb = random_.one_of({Verb::commit, Verb::roll_back}), .xid = xid},
            on_answer(xid, branch.stage == Stage::forced_to_commit ? XaCode::heuristic_commit
                                                                   : XaCode::heuristic_rollback));
    }
}

engine::Completion<XaAnswer> Coordinator::on_answer(const Xid& xid, XaCode expected) {
    is_in_call_ = true;
    return [this, xid, expected](const Outcome<XaAnswer>& answer) {
        if (!world_.is_alive) {
            return;
        }
        is_in_call_ = false;
        expect(answer && answer->code == expected, "a prepared branch ends as it is told to");
        ModelBranch& branch = world_.branches.at(xid);
        if (branch.stage == Stage::prepared && branch.unit->fate == Fate::backing_out) {
            world_.model.confirm_backout(branch.unit);
        } else if (branch.stage == Stage::prepared) {
            branch.unit->fate = Fate::committed;
        }
        branch.stage = branch.asked;
        if (branch.stage == Stage::unknown) {
            world_.branches.erase(xid);
        }
    };
}

void Coordinator::audit(Model::After event) {
    std::map<Xid, BranchRecord> stored = stored_branches(world_.rig);
    for (auto& [xid, branch] : world_.branches) {
        const auto found = stored.extract(xid);
        if (found) {
            expect(branch.number == 0 || branch.number == found.mapped().number,
                   "a branch keeps its number");
            branch.number = found.mapped().number;
        }
        settle(branch, found ? stage_of(found.mapped().state) : Stage::unknown, event);
    }
    expect(stored.empty(), "a branch that has ended never comes back");
    std::erase_if(world_.branches,
                  [](const auto& entry) { return entry.second.stage == Stage::unknown; });
}

void Coordinator::settle(ModelBranch& branch, Stage found, Model::After event) {
    expect(found == branch.stage || found == branch.asked, "a confirmed step of a branch survives");
    Fate& fate = branch.unit->fate;
    if (found == Stage::prepared) {
        expect(fate != Fate::revealed, "a branch is not in doubt once its messages are shown");
        fate = Fate::prepared;
        world_.branches_recovered += event == Model::After::a_crash ? 1 : 0;
    } else if (fate == Fate::prepared) {
        // It was never confirmed to be.
        fate = Fate::backing_out;
    } else if (fate == Fate::committing) {
        fate = Fate::committed;
    }
    branch.stage = branch.asked = found;
}

void Coordinator::finish_all() {
    while (!world_.branches.empty()) {
        auto& [xid, branch] = *world_.branches.begin();
        advance(xid, branch);
        world_.rig.run_until([this] { return !is_in_call_; });
    }
}

}  // namespace quoin::simulation
