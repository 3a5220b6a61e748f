// How a socket's client hears that the queue manager is ending, and whether it is to come back.

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "channel/socket_link.hpp"

namespace quoin::channel {
namespace {

using Kind = wire::SocketAction::Kind;

/// A dismissal makes IBM's client forget any answer that the calling thread has not yet taken, so
/// that a commit which had succeeded would end in 2549.
constexpr std::chrono::seconds time_to_take_an_answer{1};

/// Whether the application is told that the queue manager is quiescing, and so can disconnect.
bool sees_quiescing(const Conversation& conversation) {
    return conversation.is_connected() && !conversation.is_reconnectable();
}

}  // namespace

std::size_t SocketLink::application_count() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(conversations_ | std::views::values, &Conversation::is_connected));
}

bool SocketLink::is_reconnectable() const {
    return std::ranges::any_of(conversations_ | std::views::values,
                               &Conversation::is_reconnectable);
}

void SocketLink::announce_quiescing() {
    if (outlet_.peer_is_quoin()) {
        dismiss_if_at_rest();
    } else if (outlet_.is_shared() &&
               std::ranges::any_of(conversations_ | std::views::values, sees_quiescing)) {
        outlet_.send_flow(control_header(), wire::SegmentType::socket_action, wire::flag::whole,
                          wire::SocketAction{.kind = Kind::quiescing});
    }
}

void SocketLink::dismiss_if_at_rest() {
    // Our library tells its application of the end. IBM's client tells one that reconnects nothing.
    const bool leaves_by_itself =
        outlet_.peer_is_quoin() && outlet_.environment().afterwards == Afterwards::stay_away;
    const auto keeps_socket = [](const Conversation& conversation) {
        return conversation.has_work_to_finish() || sees_quiescing(conversation);
    };
    const auto conversations = conversations_ | std::views::values;
    const SteadyTime now = runtime_.steady_time();
    if (leaves_by_itself || std::ranges::any_of(conversations, keeps_socket)) {
        last_active_ = now;
        return;
    }
    if (is_performing_a_call()) {
        last_active_ = now;
    }
    for (Conversation& conversation : conversations) {
        conversation.stop_waiting(Reason::q_mgr_quiescing);
    }
    if (!is_performing_a_call() &&
        (outlet_.peer_is_quoin() || now >= last_active_ + time_to_take_an_answer)) {
        dismiss();
    }
}

bool SocketLink::is_performing_a_call() const {
    return outlet_.is_held_up() ||
           std::ranges::any_of(conversations_ | std::views::values, &Conversation::is_performing);
}

void SocketLink::dismiss() {
    const bool reconnects = outlet_.environment().afterwards == Afterwards::reconnect;
    // To our library, an invitation promises that any unanswered call was not performed. Without
    // one, a client reconnects all the same when its socket closes.
    if (closed_ || (reconnects && is_performing_a_call()) || !is_reconnectable()) {
        return;
    }
    outlet_.environment().diagnostics.information(printable(
        fmt::format("Told {} {}to reconnect", outlet_.describe(), reconnects ? "" : "not ")));
    outlet_.send_flow(control_header(), wire::SegmentType::socket_action, wire::flag::whole,
                      wire::SocketAction{.kind = Kind::dismiss, .parameter = reconnects ? 1 : 0});
    closed_ = true;
    is_dismissed_ = true;
    runtime_.cancel(timer_);
    silence_conversations();
    std::ranges::for_each(conversations_ | std::views::values, &Conversation::dismiss);
    conversations_.clear();
    transport_.resume_reading();
    close_if_dismissed();
}

/// IBM's client closes the socket itself. If we did, a write of its own might fail before it had
/// read the dismissal. Our library may be idle, and then watches only for the socket's end.
void SocketLink::close_if_dismissed() {
    if (is_dismissed_ && outlet_.peer_is_quoin() && transport_.backlog() == 0) {
        transport_.close();
    }
}

}  // namespace quoin::channel
