// The reason code that PCF gives for each way in which a command can fail.

#include "admin/pcf/replies.hpp"

namespace quoin::admin::pcf {
namespace {

using objects::Family;
using objects::Kind;

Subject subject_of(const Command& command) {
    return std::visit(
        [](const auto& each) {
            if constexpr (requires { Subject{each.subject}; }) {
                return each.subject;
            } else {
                return Subject{};
            }
        },
        command);
}

std::int32_t reason_for_absence(const Command& command) {
    const Subject subject = subject_of(command);
    switch (subject.family) {
        case Family::channel:
        case Family::client_channel:
            return std::holds_alternative<Display>(command) ? MQRC_UNKNOWN_OBJECT_NAME
                                                            : MQRCCF_CHANNEL_NOT_FOUND;
        case Family::subscription:
        case Family::subscription_status:
            return MQRC_NO_SUBSCRIPTION;
        case Family::topic_status:
            return std::holds_alternative<Clear>(command) ? MQRCCF_NO_RETAINED_MSG
                                                          : MQRCCF_TOPIC_STRING_NOT_FOUND;
        case Family::queue_status:
            return subject.kind == Kind::handle_status ? MQRCCF_Q_STATUS_NOT_FOUND
                                                       : MQRC_UNKNOWN_OBJECT_NAME;
        case Family::listener_status:
            return MQRCCF_LSTR_STATUS_NOT_FOUND;
        case Family::service_status:
            return MQRCCF_SERV_STATUS_NOT_FOUND;
        case Family::application_status:
            return MQRCCF_APPL_STATUS_NOT_FOUND;
        case Family::publishing_status:
            return MQRCCF_NONE_FOUND;
        case Family::policy:
            return MQRCCF_POLICY_NOT_FOUND;
        default:
            return MQRC_UNKNOWN_OBJECT_NAME;
    }
}

std::int32_t reason_for_wrong_type(const Command& command, const Failure& failure) {
    if (const auto* define = std::get_if<Define>(&command);
        define != nullptr && failure.about != define->subject.name) {
        return MQRCCF_LIKE_OBJECT_WRONG_TYPE;
    }
    if (std::holds_alternative<Clear>(command)) {
        return MQRCCF_Q_WRONG_TYPE;
    }
    return subject_of(command).family == Family::channel ? MQRCCF_WRONG_CHANNEL_TYPE
                                                         : MQRCCF_OBJECT_WRONG_TYPE;
}

/// The number of a message channel's message, and the reason that says the same.
constexpr std::pair<int, std::int32_t> channel_reasons[] = {
    {9202, MQRCCF_HOST_NOT_AVAILABLE},      {9203, MQRCCF_CONFIGURATION_ERROR},
    {9208, MQRCCF_RECEIVE_FAILED},          {9209, MQRCCF_CONNECTION_CLOSED},
    {9509, MQRCCF_MQOPEN_FAILED},           {9514, MQRCCF_CHANNEL_IN_USE},
    {9520, MQRCCF_UNKNOWN_REMOTE_CHANNEL},  {9524, MQRCCF_REMOTE_QM_UNAVAILABLE},
    {9525, MQRCCF_REMOTE_QM_TERMINATING},   {9531, MQRCCF_NOT_XMIT_Q},
    {9535, MQRCCF_USER_EXIT_NOT_AVAILABLE}, {9547, MQRCCF_REMOTE_CHL_TYPE_ERROR},
    {9558, MQRCCF_REMOTE_QM_UNAVAILABLE}};

std::int32_t reason_for_channel(const Command& command, const Failure& failure) {
    for (const auto& [number, reason] : channel_reasons) {
        if (number == failure.message_number) {
            return reason;
        }
    }
    const auto* control = std::get_if<Control>(&command);
    switch (control != nullptr ? control->action : Control::Action::start) {
        case Control::Action::ping:
            return MQRCCF_PING_ERROR;
        case Control::Action::reset:
            return MQRCCF_MSG_SEQ_NUMBER_ERROR;
        case Control::Action::resolve:
            return MQRCCF_INDOUBT_VALUE_ERROR;
        default:
            return MQRCCF_CHANNEL_ERROR;
    }
}

std::int32_t reason_for_repository(const Command& command) {
    const auto* tend = std::get_if<TendCluster>(&command);
    return tend != nullptr && tend->action == TendCluster::Action::refresh
               ? MQRCCF_REPOS_VALUE_ERROR
               : MQRCCF_ACTION_VALUE_ERROR;
}

std::int32_t reason_for(const Command& command, const Failure& failure) {
    const Family family = subject_of(command).family;
    const bool is_channel = family == Family::channel || family == Family::client_channel;
    switch (failure.cause) {
        case Cause::not_found:
            return reason_for_absence(command);
        case Cause::wrong_type:
            return reason_for_wrong_type(command, failure);
        case Cause::already_exists:
            if (family == Family::subscription) {
                return MQRCCF_SUB_ALREADY_EXISTS;
            }
            return is_channel ? MQRCCF_CHANNEL_ALREADY_EXISTS : MQRCCF_OBJECT_ALREADY_EXISTS;
        case Cause::in_use:
            return family == Family::subscription ? MQRCCF_SUBSCRIPTION_IN_USE : MQRCCF_OBJECT_OPEN;
        case Cause::bad_default_transmission_queue:
            return MQRCCF_DEF_XMIT_Q_CLUS_ERROR;
        case Cause::not_transmission_queue:
            return MQRCCF_CLUS_XMIT_Q_USAGE_ERROR;
        case Cause::wrong_repository:
            return reason_for_repository(command);
        case Cause::bad_name:
            return is_channel ? MQRCCF_CHANNEL_NAME_ERROR : MQRCCF_OBJECT_NAME_ERROR;
            // clang-format off
        case Cause::no_authority_record: return MQRCCF_NONE_FOUND;
        case Cause::not_authorized:      return MQRC_NOT_AUTHORIZED;
        case Cause::not_empty:           return MQRC_Q_NOT_EMPTY;
        case Cause::text_too_long:       return MQRCCF_CFST_STRING_LENGTH_ERR;
        case Cause::bad_value:           return MQRCCF_ATTR_VALUE_ERROR;
        case Cause::bad_cipher:          return MQRCCF_SSL_CIPHER_SPEC_ERROR;
        case Cause::no_connection_name:  return MQRCCF_MISSING_CONN_NAME;
        case Cause::listener_running:    return MQRCCF_LISTENER_RUNNING;
        case Cause::listener_stopped:    return MQRCCF_LISTENER_STOPPED;
        case Cause::listener_failed:     return MQRCCF_LISTENER_NOT_STARTED;
        case Cause::service_running:     return MQRCCF_SERVICE_RUNNING;
        case Cause::service_stopped:     return MQRCCF_SERVICE_STOPPED;
        case Cause::no_start_command:    return MQRCCF_NO_START_CMD;
        case Cause::no_stop_command:     return MQRCCF_NO_STOP_CMD;
        case Cause::program_failed:      return MQRCCF_PROGRAM_NOT_AVAILABLE;
        case Cause::channel_inactive:    return MQRCCF_CHANNEL_NOT_ACTIVE;
        case Cause::message_channel:     return reason_for_channel(command, failure);
        case Cause::no_queue_status:     return MQRCCF_Q_STATUS_NOT_FOUND;
        case Cause::no_channel_status:   return MQRCCF_CHL_STATUS_NOT_FOUND;
        case Cause::no_connection:       return MQRCCF_CONNECTION_ID_ERROR;
        case Cause::no_rule:             return MQRCCF_CHLAUTH_NOT_FOUND;
        case Cause::rule_exists:         return MQRCCF_CHLAUTH_ALREADY_EXISTS;
        case Cause::bad_profile:         return MQRCCF_CHLAUTH_NAME_ERROR;
        case Cause::bad_address:         return MQRCCF_IPADDR_ERROR;
        case Cause::overlapping_range:   return MQRCCF_IPADDR_RANGE_CONFLICT;
        case Cause::not_for_rule_type:   return MQRCCF_WRONG_CHLAUTH_TYPE;
        case Cause::not_for_rule_action: return MQRCCF_WRONG_CHLAUTH_ACTION;
        case Cause::not_for_user_source: return MQRCCF_WRONG_CHLAUTH_USERSRC;
        case Cause::generic_in_check:    return MQRCCF_CHLAUTH_RUNCHECK_ERROR;
        case Cause::no_channel:          return MQRCCF_CHANNEL_NOT_FOUND;
        case Cause::cluster_conflict:    return MQRCCF_CLUSTER_NAME_CONFLICT;
        case Cause::repository_conflict: return MQRCCF_REPOS_NAME_CONFLICT;
        case Cause::not_for_sharing:     return MQRCCF_CLUSTER_Q_USAGE_ERROR;
        case Cause::unsupported:         return MQRC_FUNCTION_NOT_SUPPORTED;
        case Cause::queue_manager:       break;
            // clang-format on
    }
    return MQRC_RESOURCE_PROBLEM;
}

/// The first attribute that a command gives a value which it cannot take.
std::optional<objects::Selector> refused_attribute(const Command& command) {
    const auto* define = std::get_if<Define>(&command);
    const auto* alter = std::get_if<Alter>(&command);
    const std::optional<Kind> kind = subject_of(command).kind;
    if (!kind || (define == nullptr && alter == nullptr)) {
        return std::nullopt;
    }
    for (const auto& [selector, value] :
         define != nullptr ? define->assignments : alter->assignments) {
        const objects::Attribute* attribute = objects::find_attribute(*kind, selector);
        if (attribute == nullptr || !objects::check_value(*attribute, value)) {
            return selector;
        }
    }
    return std::nullopt;
}

}  // namespace

Fault fault_of(const Command& command, const Failure& failure) {
    return {reason_for(command, failure), refused_attribute(command)};
}

}  // namespace quoin::admin::pcf
