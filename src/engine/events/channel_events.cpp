// The events that go to SYSTEM.ADMIN.CHANNEL.EVENT.

#include "engine/core.hpp"
#include "engine/events/event.hpp"
#include "engine/events/events.hpp"

namespace quoin::engine {
namespace {

Event& with_channel(Event& event, std::int32_t qualifier, const Caller& caller) {
    return event.with(MQIACF_REASON_QUALIFIER, qualifier)
        .with_any(MQCACH_CHANNEL_NAME, caller.channel, MQ_CHANNEL_NAME_LENGTH)
        .with_any(MQCACH_CONNECTION_NAME, caller.address, MQ_CONN_NAME_LENGTH);
}

Event& with_run(Event& event, const ChannelRun& run) {
    return event.with(MQCACH_CHANNEL_NAME, run.channel, MQ_CHANNEL_NAME_LENGTH)
        .with_any(MQCACH_XMIT_Q_NAME, run.transmission_queue, MQ_Q_NAME_LENGTH)
        .with_any(MQCACH_CONNECTION_NAME, run.connection_name, MQ_CONN_NAME_LENGTH);
}

/// IBM gives a message's number as hexadecimal digits that read like the decimal ones.
std::int32_t error_identifier(std::int32_t number) {
    constexpr std::int32_t is_an_error = 0x2000'0000;
    std::int32_t identifier = number == 0 ? 0 : is_an_error;
    for (unsigned shift = 0; number > 0; number /= 10, shift += 4) {
        identifier |= (number % 10) << shift;
    }
    return identifier;
}

}  // namespace

void Events::note_blocked_channel(const Caller& caller, std::int32_t qualifier, bool only_warns) {
    // A warning is not among the exceptions.
    const std::int32_t wanted = core_.attribute(MQIA_CHANNEL_EVENT);
    if (wanted == MQEVR_DISABLED || (only_warns && wanted == MQEVR_EXCEPTION)) {
        return;
    }
    Event event = begin(MQCMD_CHANNEL_EVENT,
                        only_warns ? MQRC_CHANNEL_BLOCKED_WARNING : MQRC_CHANNEL_BLOCKED);
    with_channel(event, qualifier, caller);
    if (qualifier == MQRQ_CHANNEL_BLOCKED_USERID) {
        event.with(MQCACF_USER_IDENTIFIER, caller.user, MQ_USER_ID_LENGTH);
    }
    if (qualifier != MQRQ_CHANNEL_BLOCKED_ADDRESS) {
        event.with(MQCACH_CLIENT_USER_ID, caller.claimed_user, MQ_USER_ID_LENGTH)
            .with(MQIA_APPL_TYPE, caller.application_type)
            .with(MQCACF_APPL_NAME, caller.application, MQ_APPL_NAME_LENGTH);
    }
    send(std::move(event));
}

void Events::note_stopped_channel(std::string_view channel) {
    if (is_enabled(MQIA_CHANNEL_EVENT)) {
        Event event = begin(MQCMD_CHANNEL_EVENT, MQRC_CHANNEL_STOPPED_BY_USER);
        send(with_channel(event, MQRQ_CHANNEL_STOPPED_DISABLED, {.channel = channel}));
    }
}

void Events::note_started_channel(const ChannelRun& run) {
    if (core_.attribute(MQIA_CHANNEL_EVENT) == MQEVR_ENABLED) {
        Event event = begin(MQCMD_CHANNEL_EVENT, MQRC_CHANNEL_STARTED);
        send(with_run(event, run));
    }
}

void Events::note_ended_channel(const ChannelRun& run, std::int32_t qualifier, std::int32_t error) {
    const std::int32_t wanted = core_.attribute(MQIA_CHANNEL_EVENT);
    if (wanted == MQEVR_ENABLED || (wanted == MQEVR_EXCEPTION && error != 0)) {
        Event event = begin(MQCMD_CHANNEL_EVENT, MQRC_CHANNEL_STOPPED);
        send(with_run(event, run)
                 .with(MQIACF_REASON_QUALIFIER, qualifier)
                 .with(MQIACF_ERROR_IDENTIFIER, error_identifier(error)));
    }
}

void Events::note_failed_conversion(const ChannelRun& run, std::string_view format, Reason reason) {
    if (is_enabled(MQIA_CHANNEL_EVENT)) {
        Event event = begin(MQCMD_CHANNEL_EVENT, MQRC_CHANNEL_CONV_ERROR);
        send(with_run(event, run)
                 .with(MQIACF_CONV_REASON_CODE, static_cast<std::int32_t>(reason))
                 .with(MQCACH_FORMAT_NAME, format, MQ_FORMAT_LENGTH));
    }
}

}  // namespace quoin::engine
