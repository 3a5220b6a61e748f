// What a conversation does for a client that reconnects by itself: when that comes back, and when
// the queue manager ends.

#include <algorithm>

#include <fmt/core.h>

#include "channel/conversation.hpp"
#include "channel/instance_limits.hpp"
#include "channel/pusher.hpp"
#include "channel/socket_link.hpp"

namespace quoin::channel {
namespace {

constexpr std::size_t quoted_size = wire::ConnectExtras::previous_size;
constexpr std::size_t unique_size = 8;

/// An identifier ends with the eight bytes that set it apart, and a client that comes back quotes
/// only its start. So they are repeated there, over the end of the queue manager's name.
ConnectionId quotable(ConnectionId id) {
    const ConnectionId original = id;
    const std::span start = std::span{id.bytes}.first(quoted_size);
    std::ranges::copy(std::span{original.bytes}.last(unique_size), start.last(unique_size).begin());
    return id;
}

/// In the form that IBM MQ uses.
wire::ConnectionTag new_tag(const ConnectionId& id, const engine::QueueManager& queue_manager,
                            const ApplicationName& application) {
    return wire::ConnectionTag::from(bytes_of(
        fmt::format("MQCT{}{}{}", to_hex(std::span{id.bytes}.last(unique_size)),
                    queue_manager.definition().text(MQCA_Q_MGR_IDENTIFIER), application.view())));
}

void fill(wire::ConnectExtras& reply, const ConnectionId& id) {
    constexpr std::int32_t has_connection_id = 0x01;
    reply.version = std::min(reply.version, 3);
    reply.flags = has_connection_id;
    reply.connection = id;
    reply.previous = {};
}

/// The subject, which a renewed certificate keeps. Empty if none was shown.
trust::DistinguishedName holder_of(const Peer& peer) {
    return peer.tls && peer.tls->peer ? peer.tls->peer->subject : trust::DistinguishedName{};
}

bool is_about_the_end(Reason reason) {
    return reason == Reason::q_mgr_quiescing || reason == Reason::q_mgr_stopping;
}

}  // namespace

void Conversation::welcome(wire::ConnectCall fields) {
    Environment& environment = outlet_.environment();
    connect_options_ = fields.options;
    is_reconnectable_ = (fields.options & (MQCNO_RECONNECT | MQCNO_RECONNECT_Q_MGR)) != 0;
    const Conversation* const previous =
        fields.extras ? find_previous(fields.extras->previous.bytes) : nullptr;
    const bool replaces_another = previous != nullptr;
    if (replaces_another) {
        // The client has given up that whole socket, whose listeners must take nothing more.
        environment.links.at(&previous->outlet_)
            ->end({wire::StatusCode::closed,
                   fmt::format("its client has reconnected from {}", outlet_.peer().address)});
    } else if (const Outcome<void> room = check_room_for_application(outlet_); !room) {
        connection_.reset();
        answer(fields, room.error());
        return;
    }
    id_ = is_reconnectable_ ? quotable(connection_->id()) : connection_->id();
    environment.connected.emplace(id_, this);
    if (fields.extras) {
        fill(*fields.extras, id_);
        if ((fields.options & MQCNO_GENERATE_CONN_TAG) != 0) {
            fields.extras->tag =
                new_tag(connection_->id(), environment.queue_manager, application_);
        }
    }
    if (!replaces_another) {
        answer(fields);
        return;
    }
    // If the old connection's last call is waiting for the disk, its handles stay open until then.
    self_ = std::make_shared<Conversation*>(this);
    environment.queue_manager.when_durable([self = std::weak_ptr{self_}, fields] {
        if (const auto alive = self.lock()) {
            (*alive)->answer(fields);
        }
    });
}

Conversation* Conversation::find_previous(ByteView quoted) const {
    const auto& connected = outlet_.environment().connected;
    const auto found = connected.lower_bound(ConnectionId::from(quoted));
    if (!is_reconnectable_ || found == connected.end() ||
        !std::ranges::equal(std::span{found->first.bytes}.first(quoted_size), quoted)) {
        return nullptr;
    }
    Conversation* const other = found->second;
    return other->is_reconnectable_ && &other->outlet_ != &outlet_ && is_same_client(*other)
               ? other
               : nullptr;
}

bool Conversation::is_same_client(const Conversation& other) const {
    return other.outlet_.terms().channel == outlet_.terms().channel &&
           other.identity_.user == identity_.user && other.identity_.proven == identity_.proven &&
           other.application_ == application_ &&
           holder_of(other.outlet_.peer()) == holder_of(outlet_.peer());
}

bool Conversation::awaits_dismissal() const {
    return is_reconnectable_ && outlet_.peer_is_quoin() &&
           outlet_.environment().afterwards == Afterwards::reconnect;
}

std::optional<Reason> Conversation::reason_to_tell(Reason reason) {
    if (!is_reconnectable_ || !is_about_the_end(reason)) {
        return reason;
    }
    if (awaits_dismissal()) {
        is_unanswered_ = true;
        return std::nullopt;
    }
    // IBM's client answers either reason by reconnecting, and passes this one to the application.
    const bool must_stay_away =
        !outlet_.peer_is_quoin() && outlet_.environment().afterwards == Afterwards::stay_away;
    return must_stay_away ? Reason::connection_stopping : reason;
}

bool Conversation::has_work_to_finish() const {
    // The library's consumers would hear of the end, which their application is not to see.
    const bool is_cut_short = is_unanswered_ || (pusher_ && awaits_dismissal());
    return is_connected() && connection_->has_unit_of_work() && !is_cut_short;
}

void Conversation::dismiss() {
    if (is_connected()) {
        release_connection();
    }
}

}  // namespace quoin::channel
