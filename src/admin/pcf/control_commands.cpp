// The commands that start, stop and clear things, and those that tend the queue manager as a whole.

#include <algorithm>

#include "admin/pcf/readers.hpp"

namespace quoin::admin::pcf {
namespace {

using objects::Family;
using objects::Kind;
using Action = Control::Action;

struct Controller {
    std::int32_t number;
    Action action;
    Family family;
};

constexpr Controller controllers[] = {
    {MQCMD_START_CHANNEL, Action::start, Family::channel},
    {MQCMD_STOP_CHANNEL, Action::stop, Family::channel},
    {MQCMD_PING_CHANNEL, Action::ping, Family::channel},
    {MQCMD_RESET_CHANNEL, Action::reset, Family::channel},
    {MQCMD_RESOLVE_CHANNEL, Action::resolve, Family::channel},
    {MQCMD_PURGE_CHANNEL, Action::purge, Family::channel},
    {MQCMD_START_CHANNEL_LISTENER, Action::start, Family::listener},
    {MQCMD_STOP_CHANNEL_LISTENER, Action::stop, Family::listener},
    {MQCMD_START_SERVICE, Action::start, Family::service},
    {MQCMD_STOP_SERVICE, Action::stop, Family::service},
    {MQCMD_STOP_CONNECTION, Action::stop, Family::connection},
};

void take_channel_stop(Control& control, Parameters& parameters) {
    // MQIACF_QUIESCE is an older name for the same parameter, with the same first two values.
    const std::int32_t mode = parameters.take_choice(
        MQIACF_MODE, {MQMODE_QUIESCE, MQMODE_FORCE, MQMODE_TERMINATE}, MQRCCF_MODE_VALUE_ERROR);
    if (mode != MQMODE_QUIESCE) {
        control.mode = mode == MQMODE_FORCE ? Control::Mode::force : Control::Mode::terminate;
    }
    control.connection_name = parameters.take_text(MQCACH_CONNECTION_NAME).value_or("");
    control.queue_manager_name = parameters.take_text(MQCA_Q_MGR_NAME).value_or("");
    const bool is_partial = !control.connection_name.empty() || !control.queue_manager_name.empty();
    const std::int32_t usual = is_partial ? MQCHS_INACTIVE : MQCHS_STOPPED;
    control.leaves_inactive =
        parameters.take_choice(MQIACH_CHANNEL_STATUS, {usual, MQCHS_STOPPED, MQCHS_INACTIVE}) ==
        MQCHS_INACTIVE;
}

void take_channel_parameters(Control& control, Parameters& parameters) {
    parameters.take_integer(MQIACH_CHANNEL_TYPE);
    switch (control.action) {
        case Action::stop:
            take_channel_stop(control, parameters);
            break;
        case Action::ping:
            control.data_length = parameters.take_integer(MQIACH_DATA_COUNT).value_or(64);
            if (control.data_length < 16 || control.data_length > 32'768) {
                parameters.reject(MQRCCF_PING_DATA_COUNT_ERROR, MQIACH_DATA_COUNT);
            }
            break;
        case Action::reset:
            control.sequence_number =
                parameters.take_integer(MQIACH_MSG_SEQUENCE_NUMBER).value_or(1);
            if (control.sequence_number < 1 || control.sequence_number > 999'999'999) {
                parameters.reject(MQRCCF_MSG_SEQ_NUMBER_ERROR, MQIACH_MSG_SEQUENCE_NUMBER);
            }
            break;
        case Action::resolve:
            parameters.require(MQIACH_IN_DOUBT);
            control.commits = parameters.take_choice(MQIACH_IN_DOUBT, {MQIDO_COMMIT, MQIDO_BACKOUT},
                                                     MQRCCF_INDOUBT_VALUE_ERROR) == MQIDO_COMMIT;
            break;
        case Action::purge:
            parameters.take_text(MQCACH_CLIENT_ID);
            break;
        case Action::start:
            break;
    }
}

Subject take_controlled(const Controller& controller, Parameters& parameters) {
    switch (controller.family) {
        case Family::connection:
            parameters.require(MQBACF_CONNECTION_ID);
            return {.family = Family::connection,
                    .identifier = parameters.take_bytes(MQBACF_CONNECTION_ID).value_or("")};
        case Family::listener:
            if (controller.action == Action::start && !parameters.has(MQCACH_LISTENER_NAME)) {
                return {Family::listener, Kind::listener,
                        std::string{objects::template_of(Kind::listener)}};
            }
            return take_subject(Kind::listener, MQCACH_LISTENER_NAME, parameters);
        case Family::service:
            return take_subject(Kind::service, MQCA_SERVICE_NAME, parameters);
        default:
            return {Family::channel, std::nullopt, parameters.require_text(MQCACH_CHANNEL_NAME)};
    }
}

Control read_control(const Controller& controller, Parameters& parameters) {
    Control control{.action = controller.action,
                    .subject = take_controlled(controller, parameters)};
    if (controller.family == Family::channel) {
        take_channel_parameters(control, parameters);
    }
    control.ignores_state = parameters.take_flag(MQIACF_IGNORE_STATE);
    return control;
}

Clear read_clear_topic(Parameters& parameters) {
    parameters.take_choice(MQIACF_CLEAR_TYPE, {MQCLRT_RETAINED});
    parameters.take_choice(MQIACF_CLEAR_SCOPE, {MQCLRS_LOCAL, MQCLRS_GLOBAL});
    return {take_subject(Kind::topic_status, MQCA_TOPIC_STRING, parameters)};
}

RefreshSecurity read_refresh_security(Parameters& parameters) {
    using Type = RefreshSecurity::Type;
    const std::int32_t type = parameters.take_choice(
        MQIACF_SECURITY_TYPE, {MQSECTYPE_AUTHSERV, MQSECTYPE_CONNAUTH, MQSECTYPE_SSL});
    if (type == MQSECTYPE_CONNAUTH) {
        return {Type::login_rules};
    }
    return {type == MQSECTYPE_SSL ? Type::tls : Type::authorities};
}

Maintain read_refresh_queue_manager(Parameters& parameters) {
    parameters.require(MQIACF_REFRESH_TYPE);
    if (parameters.take_choice(MQIACF_REFRESH_TYPE, {MQRT_CONFIGURATION, MQRT_PROXYSUB}) ==
        MQRT_PROXYSUB) {
        return {Maintain::Task::refresh_proxy_subscriptions};
    }
    parameters.take_text(MQCACF_OBJECT_NAME);
    parameters.take_integer(MQIACF_OBJECT_TYPE);
    parameters.take_integer(MQIACF_REFRESH_INTERVAL);
    return {Maintain::Task::refresh_configuration_events};
}

}  // namespace

std::optional<Command> read_control_command(std::int32_t number, Parameters& parameters) {
    switch (number) {
        case MQCMD_PING_Q_MGR:
            return Ping{};
        case MQCMD_CLEAR_Q:
            return Clear{take_subject(Kind::local_queue, MQCA_Q_NAME, parameters)};
        case MQCMD_CLEAR_TOPIC_STRING:
            return read_clear_topic(parameters);
        case MQCMD_REFRESH_SECURITY:
            return read_refresh_security(parameters);
        case MQCMD_REFRESH_Q_MGR:
            return read_refresh_queue_manager(parameters);
        case MQCMD_RESET_Q_MGR:
            parameters.require(MQIACF_ACTION);
            parameters.take_choice(MQIACF_ACTION, {MQACT_COLLECT_STATISTICS},
                                   MQRCCF_ACTION_VALUE_ERROR);
            return Maintain{Maintain::Task::reset_statistics};
        case MQCMD_START_CHANNEL_INIT:
            return Maintain{Maintain::Task::start_channel_initiator,
                            parameters.take_text(MQCA_INITIATION_Q_NAME).value_or("")};
        default:
            break;
    }
    const Controller* controller = std::ranges::find(controllers, number, &Controller::number);
    if (controller == std::end(controllers)) {
        return std::nullopt;
    }
    return read_control(*controller, parameters);
}

std::int32_t number_of_control(const Control& control) {
    for (const auto& [number, action, family] : controllers) {
        if (action == control.action && family == control.subject.family) {
            return number;
        }
    }
    return MQCMD_NONE;
}

}  // namespace quoin::admin::pcf
