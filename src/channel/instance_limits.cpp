#include "channel/instance_limits.hpp"

#include <algorithm>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "channel/roster.hpp"
#include "channel/socket_link.hpp"

namespace quoin::channel {
namespace {

/// Says which limit leaves no room for the peer, among the sockets for which `counts` is true.
std::optional<std::string> limit_reached(const Environment& environment, const Peer& peer,
                                         const objects::Definition& channel, auto counts) {
    for (const objects::Selector selector : {MQIACH_MAX_INSTANCES, MQIACH_MAX_INSTS_PER_CLIENT}) {
        const std::int32_t limit = channel.integer(selector);
        const auto holds_a_place = [&](const Outlet* other) {
            return other->terms().channel.view() == channel.name() &&
                   (selector == MQIACH_MAX_INSTANCES || host_of(other->peer()) == host_of(peer)) &&
                   counts(*other, *environment.links.at(other));
        };
        if (std::ssize(environment.instances) >= limit &&
            std::ranges::count_if(environment.instances, holds_a_place) >= limit) {
            return fmt::format(
                "the channel is at its limit of {0}({1}); to raise it: ALTER CHANNEL('{2}') "
                "CHLTYPE(SVRCONN) {0}(n)",
                objects::find_attribute(channel.kind(), selector)->keyword, limit, channel.name());
        }
    }
    return std::nullopt;
}

}  // namespace

tl::expected<void, Ending> check_room_for_socket(const Environment& environment, const Peer& peer,
                                                 const objects::Definition& channel) {
    const auto cannot_be_replaced = [&](const Outlet& other, const SocketLink& link) {
        return !link.is_reconnectable() || host_of(other.peer()) != host_of(peer);
    };
    if (auto why = limit_reached(environment, peer, channel, cannot_be_replaced)) {
        return tl::unexpected{Ending{wire::StatusCode::channel_unavailable, std::move(*why)}};
    }
    return {};
}

Outcome<void> check_room_for_application(const Outlet& outlet) {
    Environment& environment = outlet.environment();
    if (Outcome<void> open = Roster{environment}.check_not_stopping(outlet); !open) {
        return open;
    }
    if (outlet.is_local() || environment.links.at(&outlet)->application_count() > 1) {
        return {};
    }
    const auto channel =
        environment.queue_manager.describe(objects::Family::channel, outlet.terms().channel.view());
    if (!channel || channel->kind() != objects::Kind::server_connection_channel) {
        return {};
    }
    const auto is_in_use = [&](const Outlet& other, const SocketLink& link) {
        return &other != &outlet && link.application_count() > 0;
    };
    if (auto why = limit_reached(environment, outlet.peer(), *channel, is_in_use)) {
        return refuse(Reason::channel_not_available, std::move(*why));
    }
    return {};
}

}  // namespace quoin::channel
