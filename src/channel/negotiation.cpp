#include "channel/negotiation.hpp"

#include <algorithm>
#include <limits>

#include <cmqcfc.h>
#include <cmqxc.h>
#include <fmt/core.h>

#include "channel/compression_rules.hpp"
#include "channel/instance_limits.hpp"
#include "channel/outlet.hpp"
#include "channel/protection.hpp"
#include "channel/tls_rules.hpp"
#include "wire/compression/agreement.hpp"

namespace quoin::channel {
namespace {

using wire::StatusCode;
namespace capability = wire::capability;
namespace objection = wire::objection;

constexpr wire::Capabilities supported =
    capability::conversion | capability::splitting | capability::mqi_calls | capability::xa_calls |
    capability::private_calls | capability::synchronous_get | capability::distribution_lists |
    capability::generated_tags;

/// The top of HBINT's range.
constexpr std::uint32_t longest_heartbeat = 999'999;

tl::expected<void, Ending> check_offer(const wire::InitialData& offer) {
    if (offer.level < wire::oldest_level) {
        return end_with(StatusCode::unsupported_level,
                        fmt::format("the client speaks level {} of the protocol, and the oldest "
                                    "supported is {} (MQ version 7)",
                                    offer.level, wire::oldest_level));
    }
    if ((offer.capabilities & capability::mqi_calls) == 0) {
        return end_with(StatusCode::wrong_channel_type,
                        "the peer is a queue manager, and this socket serves only applications");
    }
    if (offer.segment_limit < wire::smallest_segment_limit) {
        return end_with(StatusCode::negotiation_failed,
                        fmt::format("the client's largest segment is {} bytes, and {} are needed",
                                    offer.segment_limit, wire::smallest_segment_limit));
    }
    return {};
}

ChannelRules rules_of(const objects::Definition& channel, const objects::Definition& manager) {
    const auto number = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
    const std::int32_t limit = channel.integer(MQIACH_MAX_MSG_LENGTH);
    return {
        .message_limit = number(limit != 0 ? limit : manager.integer(MQIA_MAX_MSG_LENGTH)),
        .heartbeat_seconds = number(channel.integer(MQIACH_HB_INTERVAL)),
        .conversations = number(channel.integer(MQIACH_SHARING_CONVERSATIONS)),
        .segments = channel.integer(objects::segment_selector) != 0,
        .user = UserName{channel.text(MQCACH_MCA_USER_ID)},
        .compression = compression_of(channel),
    };
}

}  // namespace

tl::expected<ChannelRules, Ending> admit(const Environment& environment, const Peer& peer,
                                         const wire::InitialData& offer) {
    if (const auto checked = check_offer(offer); !checked) {
        return failure_of(checked);
    }
    if (peer.kind == Peer::Kind::local) {
        return ChannelRules{.user = UserName{peer.user}};
    }
    const auto channel =
        environment.queue_manager.describe(objects::Family::channel, offer.channel.view());
    if (!channel) {
        return end_with(StatusCode::unknown_channel,
                        fmt::format("there is no such channel, so the client gets 2540 "
                                    "(MQRC_UNKNOWN_CHANNEL_NAME); to make it: DEFINE CHANNEL('{}') "
                                    "CHLTYPE(SVRCONN)",
                                    offer.channel.view()));
    }
    if (channel->kind() != objects::Kind::server_connection_channel) {
        return end_with(StatusCode::wrong_channel_type, "the channel's type is not SVRCONN");
    }
    if (environment.queue_manager.stored(objects::Family::channel_status, channel->name()) !=
        nullptr) {
        return end_with(
            StatusCode::channel_unavailable,
            fmt::format("the channel has been stopped, so the client gets 2537 "
                        "(MQRC_CHANNEL_NOT_AVAILABLE); to start it: START CHANNEL('{}')",
                        channel->name()));
    }
    return check_tls(peer, *channel, environment.queue_manager.definition())
        .and_then([&] { return check_protection(*channel); })
        .and_then([&] { return check_room_for_socket(environment, peer, *channel); })
        .map([&] { return rules_of(*channel, environment.queue_manager.definition()); });
}

wire::InitialData answer_to(const wire::InitialData& offer, const ChannelRules& rules) {
    wire::InitialData answer{
        .capabilities = offer.capabilities & supported,
        .refused = offer.capabilities & ~supported,
        .channel = offer.channel,
        .ccsid = offer.ccsid,
        .product = wire::is_quoin(offer.product) ? wire::this_product : wire::compatible_product};
    const auto settle = [&](auto field, auto value, wire::Objections objection) {
        answer.*field = value;
        answer.objections |= offer.*field == value ? 0 : objection;
    };
    using Terms = wire::InitialData;
    settle(&Terms::level, std::min(offer.level, wire::newest_level), objection::level);
    settle(&Terms::segment_limit, std::min(offer.segment_limit, wire::largest_segment),
           objection::segment_limit);
    settle(&Terms::message_limit,
           offer.message_limit == 0 ? rules.message_limit
                                    : std::min(offer.message_limit, rules.message_limit),
           objection::message_limit);
    settle(&Terms::heartbeat_seconds,
           std::min(offer.heartbeat_seconds, rules.heartbeat_seconds) == 0
               ? 0
               : std::clamp(offer.heartbeat_seconds, rules.heartbeat_seconds, longest_heartbeat),
           objection::heartbeat);
    const auto methods =
        wire::choose_compression(wire::compression_in(offer), rules.compression, offer);
    settle(&Terms::header_compression, methods.header, objection::header_compression);
    settle(&Terms::message_compression, methods.message, objection::message_compression);

    // Messages are pushed only to consumers, so a client that would get them that way cannot share.
    if ((offer.capabilities & capability::synchronous_get) != 0) {
        answer.conversations =
            std::min({offer.conversations, rules.conversations, most_conversations});
    }
    // IBM's client refuses a server that leaves out its scheme: see password_terms.hpp.
    answer.password_protection = offer.password_protection;
    return answer;
}

}  // namespace quoin::channel
