#include "engine/xa/verbs.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/core.h>

#include "engine/xa/branches.hpp"

namespace quoin::engine {
namespace {

using Verb = XaRequest::Verb;

/// Branches that one connection has started and that nobody has prepared or ended.
constexpr std::size_t most_open_branches = 10'000;

bool names_branch(Verb verb) {
    return verb >= Verb::start && verb <= Verb::forget;
}

bool has_valid_flags(const XaRequest& request) {
    const auto only = [&](std::uint32_t allowed) { return (request.flags & ~allowed) == 0; };
    switch (request.verb) {
        case Verb::start:
            return only(xa_flag::join | xa_flag::no_wait) ||
                   only(xa_flag::resume | xa_flag::no_wait);
        case Verb::end:
            return only(xa_flag::success | xa_flag::fail | xa_flag::suspend) &&
                   std::has_single_bit(request.flags);
        case Verb::commit:
            return only(xa_flag::one_phase | xa_flag::no_wait);
        case Verb::recover:
            return only(xa_flag::start_scan | xa_flag::end_scan);
        default:
            return only(0);
    }
}

/// One call. Each of its steps ends by answering, or by handing the answer on.
class XaCall {
public:
    XaCall(Call<XaAnswer> call, const XaRequest& request)
        : call_(std::move(call)),
          connection_(call_.connection()),
          branches_(*connection_.core.branches),
          request_(request) {}

    void serve() {
        if (has(xa_flag::asynchronous)) {
            decline(XaCode::not_asynchronous, "TMASYNC is not supported");
        } else if (!has_valid_flags(request_)) {
            decline(XaCode::invalid, fmt::format("flags {:#010x} are not valid", request_.flags));
        } else if (request_.verb == Verb::open || request_.verb == Verb::close) {
            open_or_close();
        } else if (connection_.coordination == Coordination::local) {
            decline(XaCode::out_of_turn, "the connection has had no xa_open");
        } else if (request_.verb == Verb::recover) {
            recover();
        } else if (!names_branch(request_.verb)) {
            decline(XaCode::out_of_turn, "no asynchronous call is in progress");
        } else if (!request_.xid.is_valid()) {
            decline(XaCode::invalid,
                    "an XID needs a format other than -1, a gtrid of 1 to 64 bytes, and a bqual of "
                    "at most 64");
        } else {
            serve_branch(branches_.find(request_.xid));
        }
    }

private:
    [[nodiscard]] bool has(std::uint32_t flags) const { return (request_.flags & flags) != 0; }
    [[nodiscard]] XaSession& session() const { return *connection_.xa; }

    /// An answer may tell of another connection's call, which a crash must not then undo. And a
    /// transaction manager forgets for good a branch that it is told is unknown.
    void answer_when_durable(XaAnswer answer) {
        connection_.core.store.when_current(call_.answer_later(std::move(answer)));
    }

    void decline(XaCode code, std::string explanation) {
        answer_when_durable({code, std::move(explanation)});
    }

    void open_or_close() {
        const bool is_in_branch = connection_.coordination == Coordination::in_branch;
        if (request_.verb == Verb::close && is_in_branch) {
            decline(XaCode::out_of_turn, "the connection is in a branch: call xa_end first");
            return;
        }
        if (!connection_.xa) {
            connection_.xa = std::make_shared<XaSession>();
        }
        if (request_.verb == Verb::close && std::exchange(session().latest, 0) != 0) {
            connection_.handles.commit();
        }
        if (!is_in_branch) {
            connection_.coordination =
                request_.verb == Verb::open ? Coordination::between_branches : Coordination::local;
        }
        call_.answer(XaAnswer{});
    }

    void serve_branch(Branch* branch) {
        const bool is_new = request_.verb == Verb::start && !has(xa_flag::join | xa_flag::resume);
        if (is_new && branch != nullptr) {
            decline(XaCode::duplicate_xid, "there is such a branch already");
        } else if (!is_new && branch == nullptr) {
            decline(XaCode::unknown_xid,
                    "there is no such branch; one that is not prepared is rolled back when its "
                    "connection or the queue manager ends");
        } else if (request_.verb == Verb::start) {
            start(branch);
        } else if (request_.verb == Verb::end) {
            end(*branch);
        } else if (request_.verb == Verb::prepare) {
            prepare(*branch);
        } else if (request_.verb == Verb::forget) {
            forget(*branch);
        } else if (is_heuristic(branch->record.state)) {
            report_heuristic(*branch);
        } else if (request_.verb == Verb::commit) {
            commit(*branch);
        } else {
            roll_back(*branch);
        }
    }

    /// A new branch is null.
    void start(Branch* branch) {
        if (connection_.coordination == Coordination::in_branch) {
            decline(XaCode::out_of_turn, "the connection is in a branch: call xa_end first");
        } else if (!connection_.unit_of_work.empty()) {
            decline(XaCode::outside,
                    "the connection has a unit of work of its own: commit it or back it out");
        } else if (branch != nullptr) {
            join_or_resume(*branch);
        } else if (session().branches.size() >= most_open_branches) {
            decline(XaCode::failed,
                    fmt::format("the connection has {} branches that are neither prepared nor "
                                "finished, which is the limit",
                                most_open_branches));
        } else {
            associate(branches_.add(request_.xid, connection_.application));
        }
    }

    void join_or_resume(Branch& branch) {
        Participant* own = branch.participant(connection_);
        const bool is_suspended = own != nullptr && own->association == Association::suspended;
        if (branch.record.is_stored()) {
            decline(XaCode::out_of_turn, "the branch has been prepared");
        } else if (has(xa_flag::resume) != is_suspended) {
            decline(XaCode::out_of_turn,
                    is_suspended ? "the connection has suspended the branch: use TMRESUME"
                                 : "only the connection that suspended a branch may resume it");
        } else if (branch.doom) {
            if (is_suspended) {
                own->association = Association::ended;
            }
            decline(XaCode::rolled_back, *branch.doom);
        } else {
            associate(branch);
        }
    }

    void associate(Branch& branch) {
        if (Participant* own = branch.participant(connection_)) {
            own->association = Association::active;
        } else {
            branches_.enlist(branch, connection_);
        }
        if (std::exchange(session().latest, branch.record.number) != branch.record.number) {
            connection_.handles.commit();
        }
        // What was done before then counts towards MAXUMSGS.
        connection_.unit_of_work.absorb(branch.work);
        connection_.coordination = Coordination::in_branch;
        call_.answer(XaAnswer{});
    }

    void end(Branch& branch) {
        Participant* own = branch.participant(connection_);
        const Association next =
            has(xa_flag::suspend) ? Association::suspended : Association::ended;
        if (own == nullptr || own->association >= next) {
            decline(XaCode::out_of_turn, "the connection is not working on the branch");
            return;
        }
        if (own->association == Association::active) {
            branch.work.absorb(connection_.unit_of_work);
            connection_.coordination = Coordination::between_branches;
            if (request_.is_spoiled) {
                branch.doom = "an asynchronous put in the branch was refused, as logged above";
            }
        }
        own->association = branch.doom ? Association::ended : next;
        if (has(xa_flag::fail)) {
            branch.doom = "its work was ended with TMFAIL";
        } else if (branch.doom) {
            decline(XaCode::rolled_back, *branch.doom);
            return;
        }
        call_.answer(XaAnswer{});
    }

    /// Answers if the branch cannot be prepared or committed in one phase, and says whether it can.
    bool admit_outcome(Branch& branch) {
        if (branch.record.is_stored()) {
            decline(XaCode::out_of_turn, "the branch has been prepared");
        } else if (branch.is_in_use()) {
            decline(XaCode::out_of_turn, "work on the branch has not ended: call xa_end first");
        } else if (branch.doom) {
            finish(branch, Decision::roll_back, {XaCode::rolled_back, *branch.doom});
        } else {
            return true;
        }
        return false;
    }

    void prepare(Branch& branch) {
        if (!admit_outcome(branch)) {
            return;
        }
        if (branch.work.empty()) {
            finish(branch, Decision::commit, {XaCode::read_only});
        } else if (!branches_.has_room_to_prepare(branch)) {
            finish(branch, Decision::roll_back,
                   {XaCode::rolled_back,
                    "the disk is full, and has no room for more work in doubt; resolve what "
                    "dspmqtrn lists, or free space"});
        } else {
            branches_.prepare(branch, call_.answer_later(XaAnswer{}));
        }
    }

    void commit(Branch& branch) {
        if (!has(xa_flag::one_phase) && !branch.record.is_stored()) {
            decline(XaCode::out_of_turn, "the branch is not prepared, and TMONEPHASE is not set");
        } else if (!has(xa_flag::one_phase) || admit_outcome(branch)) {
            finish(branch, Decision::commit, {});
        }
    }

    void roll_back(Branch& branch) {
        if (branch.has(Association::active)) {
            decline(XaCode::out_of_turn, "work on the branch has not ended: call xa_end first");
        } else {
            finish(branch, Decision::roll_back, {});
        }
    }

    void finish(Branch& branch, Decision decision, XaAnswer answer) {
        if (decision == Decision::roll_back && session().latest == branch.record.number) {
            connection_.handles.back_out();
        }
        branches_.finish(branch, decision, call_.answer_later(std::move(answer)));
    }

    void report_heuristic(const Branch& branch) {
        const bool was_committed = branch.record.state == BranchState::heuristically_committed;
        decline(was_committed ? XaCode::heuristic_commit : XaCode::heuristic_rollback,
                fmt::format("an administrator has {} the branch with rsvmqtrn",
                            was_committed ? "committed" : "backed out"));
    }

    void forget(Branch& branch) {
        if (is_heuristic(branch.record.state)) {
            branches_.forget(branch, call_.answer_later(XaAnswer{}));
        } else {
            decline(XaCode::unknown_xid, "the branch has not been completed heuristically");
        }
    }

    /// A scan goes on from an XID, so branches that come or go meanwhile do not disturb it.
    void recover() {
        std::optional<Xid>& scan = session().scan;
        if (request_.count < 0 || (!scan && !has(xa_flag::start_scan))) {
            decline(XaCode::invalid, "a scan needs TMSTARTRSCAN first, and a count of 0 or more");
            return;
        }
        if (has(xa_flag::start_scan)) {
            scan = Xid{.format = INT32_MIN};
        }
        XaAnswer answer;
        const Branches::Table& all = branches_.all();
        for (auto next = all.upper_bound(scan.value_or(Xid{}));
             next != all.end() && std::ssize(answer.recovered) < request_.count; ++next) {
            if (next->second.record.is_stored()) {
                answer.recovered.push_back(next->first);
            }
        }
        if (has(xa_flag::end_scan)) {
            scan.reset();
        } else if (!answer.recovered.empty()) {
            scan = answer.recovered.back();
        }
        answer_when_durable(std::move(answer));
    }

    Call<XaAnswer> call_;
    ConnectionState& connection_;
    Branches& branches_;
    const XaRequest& request_;
};

}  // namespace

void serve_xa(Call<XaAnswer> call, const XaRequest& request) {
    XaCall{std::move(call), request}.serve();
}

}  // namespace quoin::engine
