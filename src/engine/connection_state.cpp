#include "engine/connection_state.hpp"

#include "engine/closing.hpp"
#include "engine/xa/branches.hpp"

namespace quoin::engine {
namespace {

Outcome<void> refuse_as_stopped() {
    return refuse(Reason::connection_broken, "an administrator has ended it with STOP CONN");
}

}  // namespace

ConnectionState::ConnectionState(Core& shared, const Application& connecting)
    : core(shared), application(connecting), id(shared.identifiers->next_connection_id()) {
    core.connection_count += application.is_internal ? 0 : 1;
}

std::int32_t ConnectionState::ccsid() const {
    return application.ccsid ? *application.ccsid : core.attribute(MQIA_CODED_CHAR_SET_ID);
}

Outcome<void> ConnectionState::check_room(std::size_t count,
                                          const GroupProgress::Manner& manner) const {
    if (manner.is_in_syncpoint && coordination == Coordination::between_branches) {
        return refuse(Reason::syncpoint_not_available,
                      "a transaction manager coordinates the connection, and has not enlisted it "
                      "in a transaction with xa_start");
    }
    return unit_of_work.check_room(core, count, manner);
}

Outcome<void> ConnectionState::check_quiescing(bool should_fail) const {
    if (standing == Standing::stopped) {
        return refuse_as_stopped();
    }
    if (standing == Standing::quiescing && should_fail && !core.is_quiescing) {
        return refuse(Reason::connection_quiescing,
                      "an administrator has asked its channel to end, with STOP CHANNEL");
    }
    return core.check_quiescing(should_fail);
}

Outcome<void> ConnectionState::begin_call() {
    if (standing == Standing::stopped) {
        return refuse_as_stopped();
    }
    if (is_in_call_) {
        return refuse(Reason::call_in_progress, "the connection's last call has not finished");
    }
    if (has_ended_) {
        return refuse(Reason::hconn_error, "the connection has been disconnected");
    }
    is_in_call_ = true;
    return {};
}

bool ConnectionState::end_call() {
    is_in_call_ = false;
    if (is_lost_ || standing == Standing::stopped) {
        end();
    }
    if (unit_of_work.empty()) {
        work_began.reset();
    } else if (!work_began) {
        work_began = core.runtime.wall_time();
    }
    return !is_lost_;
}

void ConnectionState::stop_waiting() const {
    if (const auto get = get_in_progress.lock()) {
        get->stop_waiting();
    }
}

void ConnectionState::lose() {
    is_lost_ = true;
    if (!has_ended_) {
        core.connection_count -= application.is_internal ? 0 : 1;
    }
    stop_waiting();
    if (!is_in_call_) {
        end();
    }
}

void ConnectionState::stop() {
    standing = Standing::stopped;
    // Its own gets fail first, so that none of them is handed what it backs out.
    core.wake_all_gets();
    if (!is_in_call_) {
        end();
    }
}

void ConnectionState::end() {
    if (std::exchange(has_ended_, true)) {
        return;
    }
    if (!is_lost_) {
        core.connection_count -= application.is_internal ? 0 : 1;
    }
    for (std::unique_ptr<Handle>& handle : handles.remove_all()) {
        release_handle(core, std::move(handle));
    }
    if (xa) {
        core.branches->abandon(*this);
    }
    unit_of_work.back_out(core, [] {});
}

}  // namespace quoin::engine
