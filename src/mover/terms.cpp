#include "mover/terms.hpp"

#include <algorithm>

#include <cmqcfc.h>
#include <cmqxc.h>
#include <fmt/core.h>

#include "channel/compression_rules.hpp"
#include "mover/settings.hpp"
#include "wire/compression/agreement.hpp"

namespace quoin::mover {
namespace {

using wire::InitialData;
using wire::StatusCode;
namespace capability = wire::capability;
namespace objection = wire::objection;

/// The top of HBINT's range.
constexpr std::uint32_t longest_heartbeat = 999'999;

Checked<void> check(const InitialData& ours, const InitialData& theirs) {
    if (theirs.level < wire::oldest_level) {
        return trouble(amq::negotiation_failed,
                       fmt::format("the partner speaks level {} of the protocol, and the oldest "
                                   "supported is {} (MQ version 7)",
                                   theirs.level, wire::oldest_level),
                       StatusCode::unsupported_level);
    }
    if (theirs.segment_limit < wire::smallest_segment_limit || theirs.batch_size == 0 ||
        theirs.channel != ours.channel || !is_valid_name(theirs.queue_manager.view())) {
        return trouble(amq::negotiation_failed,
                       "the partner's terms lack a usable segment size, batch size or name",
                       StatusCode::negotiation_failed);
    }
    if (theirs.sequence_wrap != ours.sequence_wrap) {
        return trouble(amq::wrap_mismatch,
                       fmt::format("SEQWRAP is {} at {} and {} at {}, and must be the same",
                                   ours.sequence_wrap, ours.queue_manager.view(),
                                   theirs.sequence_wrap, theirs.queue_manager.view()),
                       StatusCode::wrap_mismatch);
    }
    return {};
}

std::uint32_t heartbeat_for(std::uint32_t ours, std::uint32_t theirs) {
    return std::min(ours, theirs) == 0 ? 0 : std::clamp(theirs, ours, longest_heartbeat);
}

/// The sending end's order counts. An end that answers a request is that one, and an end that
/// calls is answered with a single choice.
wire::CompressionLists compression_for(const InitialData& ours, const InitialData& theirs) {
    const wire::CompressionLists own = wire::compression_in(ours);
    const wire::CompressionLists other = wire::compression_in(theirs);
    return (ours.capabilities & capability::requests_messages) != 0
               ? wire::choose_compression(own, other, theirs)
               : wire::choose_compression(other, own, theirs);
}

}  // namespace

InitialData own_terms(const objects::Definition& channel, const objects::Definition& manager) {
    const bool is_fast = channel.integer(MQIACH_NPM_SPEED) == MQNPMS_FAST;
    const std::int32_t limit = channel.integer(MQIACH_MAX_MSG_LENGTH);
    const wire::CompressionLists compression = channel::compression_of(channel);
    return {
        .capabilities = capability::sequence_numbers | capability::conversion |
                        capability::splitting | (is_fast ? capability::fast_messages : 0) |
                        (is_clustered(channel.kind()) ? capability::clustering : 0),
        .batch_size = static_cast<std::uint16_t>(std::min(
            channel.integer(MQIACH_BATCH_SIZE), manager.integer(MQIA_MAX_UNCOMMITTED_MSGS))),
        .message_limit =
            static_cast<std::uint32_t>(limit != 0 ? limit : manager.integer(MQIA_MAX_MSG_LENGTH)),
        .sequence_wrap = channel.integer(MQIACH_SEQUENCE_NUMBER_WRAP),
        .channel = ChannelName{channel.name()},
        .ccsid = static_cast<std::uint16_t>(manager.integer(MQIA_CODED_CHAR_SET_ID)),
        .queue_manager = QueueManagerName{manager.name()},
        .heartbeat_seconds = static_cast<std::uint32_t>(channel.integer(MQIACH_HB_INTERVAL)),
        .header_compression = compression.header,
        .message_compression = compression.message,
        .queue_manager_id = ShortText<48>{manager.text(MQCA_Q_MGR_IDENTIFIER)},
    };
}

Checked<InitialData> compromise(const InitialData& ours, const InitialData& theirs) {
    if (const Checked<void> checked = check(ours, theirs); !checked) {
        return failure_of(checked);
    }
    InitialData terms = ours;
    terms.capabilities = ours.capabilities & theirs.capabilities;
    terms.refused = theirs.capabilities & ~ours.capabilities;
    const auto settle = [&](auto field, auto value, wire::Objections objection) {
        terms.*field = value;
        terms.objections |= theirs.*field == value ? 0 : objection;
    };
    const auto take_lower = [&](auto field, wire::Objections objection) {
        settle(field, std::min(ours.*field, theirs.*field), objection);
    };
    take_lower(&InitialData::level, objection::level);
    take_lower(&InitialData::batch_size, objection::batch_size);
    take_lower(&InitialData::segment_limit, objection::segment_limit);
    take_lower(&InitialData::message_limit, objection::message_limit);
    settle(&InitialData::heartbeat_seconds,
           heartbeat_for(ours.heartbeat_seconds, theirs.heartbeat_seconds), objection::heartbeat);
    const wire::CompressionLists methods = compression_for(ours, theirs);
    settle(&InitialData::header_compression, methods.header, objection::header_compression);
    settle(&InitialData::message_compression, methods.message, objection::message_compression);
    return terms;
}

}  // namespace quoin::mover
