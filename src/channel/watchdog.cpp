#include "channel/watchdog.hpp"

#include <algorithm>
#include <utility>

#include "wire/control.hpp"

namespace quoin::channel {
namespace {

/// Without heartbeats, a peer that has stalled is still given up after about this long.
constexpr std::chrono::seconds interval_without_heartbeats{300};

/// The shortest heartbeat interval, so that a new application misses none.
constexpr std::chrono::seconds interval_while_unconnected{1};

}  // namespace

Watchdog::Action Watchdog::check(SteadyTime now, const Situation& situation) {
    if (situation.has_application) {
        unconnected_since_.reset();
        is_overdue_ = false;
        had_login_ = false;
        return check_silence(now, situation);
    }
    unconnected_since_ = unconnected_since_.value_or(now);
    is_overdue_ = now - *unconnected_since_ >= handshake_limit;
    // A late refusal gets a second to be read: IBM's client reports 2009 if the end comes with it.
    const bool had_login = std::exchange(had_login_, situation.has_login);
    if (is_overdue_ && !situation.has_login && !had_login) {
        return Action::end_unconnected;
    }
    const bool is_due = situation.has_login && now >= silence_deadline_;
    const Action action = is_due ? check_silence(now, situation) : Action::none;
    silence_deadline_ = is_due ? deadline_ : silence_deadline_;
    deadline_ = now + interval_while_unconnected;
    return action;
}

Watchdog::Action Watchdog::check_silence(SteadyTime now, const Situation& situation) {
    // A peer that is working through a large reply has no reason to speak. The end of a reply was
    // heard when it came: to count it now would delay a heartbeat past the peer's patience.
    if (std::exchange(backlog_, situation.backlog) != situation.backlog && situation.backlog > 0) {
        hear(now);
    }
    if (challenged_) {
        return Action::end_silent;
    }
    const bool beats = heartbeat_.count() > 0;
    const std::chrono::seconds interval = beats ? heartbeat_ : interval_without_heartbeats;
    if (now < heard_ + interval) {
        deadline_ = heard_ + interval;
        return Action::none;
    }
    const bool can_ask = beats && situation.is_listening && situation.backlog == 0;
    challenged_ = can_ask || situation.owes_progress;
    deadline_ = now + (challenged_ ? wire::patience_for(interval) - interval : interval);
    return can_ask ? Action::send_heartbeat : Action::none;
}

}  // namespace quoin::channel
