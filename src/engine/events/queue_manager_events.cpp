// The events that go to SYSTEM.ADMIN.QMGR.EVENT.

#include "engine/core.hpp"
#include "engine/events/event.hpp"
#include "engine/events/events.hpp"
#include "engine/handle.hpp"
#include "engine/resolution.hpp"

namespace quoin::engine {
namespace {

Event& with_application(Event& event, std::int32_t type, std::string_view name) {
    return event.with(MQIA_APPL_TYPE, type).with(MQCACF_APPL_NAME, name, MQ_APPL_NAME_LENGTH);
}

Event& with_application(Event& event, const Application& application) {
    return with_application(event, application.type, application.name.view());
}

Event& with_object(Event& event, const ObjectReference& object) {
    const std::string_view name = object.name.view();
    switch (object.type) {
        case MQOT_Q:
            event.with(MQCA_Q_NAME, name, MQ_Q_NAME_LENGTH);
            break;
        case MQOT_PROCESS:
            event.with(MQCA_PROCESS_NAME, name, MQ_PROCESS_NAME_LENGTH);
            break;
        case MQOT_NAMELIST:
            event.with(MQCA_NAMELIST_NAME, name, MQ_NAMELIST_NAME_LENGTH);
            break;
        case MQOT_TOPIC:
            event.with_any(MQCA_TOPIC_NAME, name, MQ_TOPIC_NAME_LENGTH)
                .with_any(MQCA_TOPIC_STRING, object.topic_string, 0);
            break;
        default:
            break;
    }
    return event.with_any(MQCACF_OBJECT_Q_MGR_NAME, object.queue_manager.view(),
                          MQ_Q_MGR_NAME_LENGTH);
}

/// For an event about an alias, what it leads to.
Event& with_base(Event& event, const Core& core, const ObjectReference& object) {
    const QueueReference alias = core.directory.find_queue(object.name.view());
    if (alias && alias->is(objects::Kind::alias_queue)) {
        event
            .with(MQCA_BASE_OBJECT_NAME, alias->definition.text(MQCA_BASE_OBJECT_NAME),
                  MQ_OBJECT_NAME_LENGTH)
            .with(MQIA_BASE_TYPE, alias->definition.integer(MQIA_BASE_TYPE));
    }
    return event;
}

/// For an event about a route, the transmission queue that could not serve, if that was the fault.
Event& with_route(Event& event, const Core& core, const ObjectReference& object, Reason reason) {
    Way way;
    if (find_end(core, {object.name, object.queue_manager}, way)) {
        return event;
    }
    event.with_any(MQCA_XMIT_Q_NAME, way.transmission_queue.view(), MQ_Q_NAME_LENGTH);
    if (reason == Reason::xmit_q_type_error || reason == Reason::def_xmit_q_type_error) {
        const QueueReference queue = core.directory.find_queue(way.transmission_queue.view());
        event.with(MQIA_Q_TYPE, queue->definition.integer(MQIA_Q_TYPE));
    }
    return event;
}

/// The attribute that enables the event for a refused open, or 0 if there is no such event.
std::int32_t switch_for(Reason reason) {
    switch (reason) {
        case Reason::not_authorized:
            return MQIA_AUTHORITY_EVENT;
        case Reason::unknown_object_name:
        case Reason::unknown_alias_base_q:
        case Reason::alias_base_q_type_error:
            return MQIA_LOCAL_EVENT;
        case Reason::unknown_remote_q_mgr:
        case Reason::remote_q_name_error:
        case Reason::unknown_xmit_q:
        case Reason::xmit_q_type_error:
        case Reason::xmit_q_usage_error:
        case Reason::unknown_def_xmit_q:
        case Reason::def_xmit_q_type_error:
        case Reason::def_xmit_q_usage_error:
        case Reason::q_type_error:
            return MQIA_REMOTE_EVENT;
        default:
            return 0;
    }
}

Event& with_refusal(Event& event, std::int32_t qualifier, std::string_view user) {
    return event.with(MQIACF_REASON_QUALIFIER, qualifier)
        .with(MQCACF_USER_IDENTIFIER, user, MQ_USER_ID_LENGTH);
}

}  // namespace

void Events::note_start() {
    if (is_enabled(MQIA_START_STOP_EVENT)) {
        put(begin(MQCMD_Q_MGR_EVENT, MQRC_Q_MGR_ACTIVE));
    }
}

void Events::note_stop(std::int32_t qualifier) {
    if (is_enabled(MQIA_START_STOP_EVENT)) {
        put(begin(MQCMD_Q_MGR_EVENT, MQRC_Q_MGR_NOT_ACTIVE)
                .with(MQIACF_REASON_QUALIFIER, qualifier));
    }
}

void Events::note_refused_open(const Application& application, const ObjectReference& object,
                               OpenOptions options, Reason reason) {
    const bool is_of_alias =
        reason == Reason::unknown_alias_base_q || reason == Reason::alias_base_q_type_error;
    const std::int32_t attribute = switch_for(reason);
    if (attribute == 0 || !is_enabled(attribute) || application.is_internal) {
        return;
    }
    Event event = begin(MQCMD_Q_MGR_EVENT, static_cast<std::int32_t>(reason));
    if (reason == Reason::not_authorized) {
        with_refusal(event, MQRQ_OPEN_NOT_AUTHORIZED, application.identity.user)
            .with(MQIACF_OPEN_OPTIONS, options.bits);
    }
    with_object(with_application(event, application), object);
    if (attribute == MQIA_REMOTE_EVENT) {
        with_route(event, core_, object, reason);
    }
    send(is_of_alias ? with_base(event, core_, object) : event);
}

void Events::note_inhibited(const Application& application, const Handle& handle, Reason reason) {
    if (!is_enabled(MQIA_INHIBIT_EVENT) || application.is_internal || !handle.named()) {
        return;
    }
    Event event = begin(MQCMD_Q_MGR_EVENT, static_cast<std::int32_t>(reason));
    event.with(MQCA_Q_NAME, handle.opened_as().name.view(), MQ_Q_NAME_LENGTH);
    send(with_application(event, application));
}

void Events::note_refused_connection(const Caller& caller, std::int32_t qualifier) {
    if (!is_enabled(MQIA_AUTHORITY_EVENT)) {
        return;
    }
    Event event = begin(MQCMD_Q_MGR_EVENT, MQRC_NOT_AUTHORIZED);
    with_refusal(event, qualifier, caller.user);
    send(with_application(event, caller.application_type, caller.application)
             .with_any(MQCACH_CHANNEL_NAME, caller.channel, MQ_CHANNEL_NAME_LENGTH)
             .with_any(MQCACH_CONNECTION_NAME, caller.address, MQ_CONN_NAME_LENGTH));
}

void Events::note_refused_subscription(const Application& application,
                                       std::string_view topic_object, std::string_view topic_string,
                                       std::int32_t options) {
    if (!is_enabled(MQIA_AUTHORITY_EVENT)) {
        return;
    }
    Event event = begin(MQCMD_Q_MGR_EVENT, MQRC_NOT_AUTHORIZED);
    with_refusal(event, MQRQ_SUB_NOT_AUTHORIZED, application.identity.user)
        .with(MQIACF_SUB_OPTIONS, options);
    send(with_application(event, application)
             .with_any(MQCA_TOPIC_NAME, topic_object, MQ_TOPIC_NAME_LENGTH)
             .with_any(MQCA_TOPIC_STRING, topic_string, 0));
}

void Events::note_refused_command(std::string_view user, std::int32_t command) {
    if (!is_enabled(MQIA_AUTHORITY_EVENT)) {
        return;
    }
    Event event = begin(MQCMD_Q_MGR_EVENT, MQRC_NOT_AUTHORIZED);
    send(with_refusal(event, MQRQ_CMD_NOT_AUTHORIZED, user).with(MQIACF_COMMAND, command));
}

}  // namespace quoin::engine
