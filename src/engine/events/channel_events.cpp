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

}  // namespace quoin::engine
