// The inquiries about what is running.

#include <algorithm>
#include <utility>

#include <cmqxc.h>

#include "admin/pcf/readers.hpp"
#include "admin/pcf/values.hpp"

namespace quoin::admin::pcf {
namespace {

using objects::Family;
using objects::Kind;

Display take_named(Kind kind, Selector name, Selector list, Parameters& parameters) {
    return take_display(take_subject(kind, name, parameters), list, parameters);
}

/// Of the queue manager itself, which goes unnamed.
Display take_own(Kind kind, Selector list, Parameters& parameters) {
    return take_display({objects::family_of(kind), kind, "*"}, list, parameters);
}

Display read_queues(Parameters& parameters) {
    const bool is_of_handles =
        parameters.take_choice(MQIACF_Q_STATUS_TYPE, {MQIACF_Q_STATUS, MQIACF_Q_HANDLE}) ==
        MQIACF_Q_HANDLE;
    Display display = take_named(is_of_handles ? Kind::handle_status : Kind::queue_status,
                                 MQCA_Q_NAME, MQIACF_Q_STATUS_ATTRS, parameters);
    const std::int32_t use =
        parameters.take_choice(MQIACF_OPEN_TYPE, {MQQSOT_ALL, MQQSOT_INPUT, MQQSOT_OUTPUT});
    if (use == MQQSOT_INPUT) {
        display.open_options = MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE;
    } else if (use == MQQSOT_OUTPUT) {
        display.open_options = MQOO_OUTPUT;
    }
    return display;
}

Display read_channels(Parameters& parameters) {
    Display display = take_named(Kind::channel_status, MQCACH_CHANNEL_NAME,
                                 MQIACH_CHANNEL_INSTANCE_ATTRS, parameters);
    display.is_saved = parameters.take_choice(MQIACH_CHANNEL_INSTANCE_TYPE,
                                              {MQOT_CURRENT_CHANNEL, MQOT_SAVED_CHANNEL},
                                              MQRCCF_CHL_INST_TYPE_ERROR) == MQOT_SAVED_CHANNEL;
    for (const Selector selector : {MQCACH_CONNECTION_NAME, MQCACH_XMIT_Q_NAME}) {
        if (auto pattern = parameters.take_text(selector); pattern && !pattern->empty()) {
            display.filters.push_back({selector, Comparison::like, std::move(*pattern)});
        }
    }
    if (const auto type = parameters.take_integer(MQIACH_CHANNEL_TYPE);
        type && *type != MQCHT_ALL) {
        keep_only(display, MQIACH_CHANNEL_TYPE, *type);
    }
    return display;
}

Display read_connections(Parameters& parameters) {
    // MQSC splits an identifier into EXTCONN and CONN, and so do the records.
    constexpr std::size_t extension_digits = 32;
    Subject subject{Family::connection, Kind::connection, "*"};
    const std::int32_t type = parameters.take_choice(
        MQIACF_CONN_INFO_TYPE,
        {MQIACF_CONN_INFO_CONN, MQIACF_CONN_INFO_HANDLE, MQIACF_CONN_INFO_ALL});
    if (type == MQIACF_CONN_INFO_ALL) {
        subject.kind.reset();
    } else if (type == MQIACF_CONN_INFO_HANDLE) {
        subject.kind = Kind::connection_handle;
    }
    Display display = take_display(std::move(subject), MQIACF_CONNECTION_ATTRS, parameters);
    if (const auto any = parameters.take_bytes(MQBACF_GENERIC_CONNECTION_ID)) {
        if (any->find_first_not_of('0') != std::string::npos) {
            parameters.reject(MQRCCF_CONNECTION_ID_ERROR, MQBACF_GENERIC_CONNECTION_ID);
        }
        return display;
    }
    parameters.require(MQBACF_CONNECTION_ID);
    std::string digits = parameters.take_bytes(MQBACF_CONNECTION_ID).value_or("");
    if (digits.size() != std::size_t{2} * MQ_CONNECTION_ID_LENGTH) {
        parameters.reject(MQRCCF_CONNECTION_ID_ERROR, MQBACF_CONNECTION_ID);
        return display;
    }
    display.subject.name = digits.substr(extension_digits);
    digits.resize(extension_digits);
    display.filters.push_back({MQBACF_GENERIC_CONNECTION_ID, Comparison::equal, std::move(digits)});
    return display;
}

Display read_topics(Parameters& parameters) {
    const std::int32_t type = parameters.take_choice(
        MQIACF_TOPIC_STATUS_TYPE, {MQIACF_TOPIC_STATUS, MQIACF_TOPIC_SUB, MQIACF_TOPIC_PUB});
    Kind kind = Kind::topic_status;
    if (type != MQIACF_TOPIC_STATUS) {
        kind = type == MQIACF_TOPIC_SUB ? Kind::subscriber_status : Kind::publisher_status;
    }
    return take_named(kind, MQCA_TOPIC_STRING, MQIACF_TOPIC_STATUS_ATTRS, parameters);
}

Display read_subscriptions(Parameters& parameters) {
    Display display =
        take_named(Kind::subscription_status, MQCACF_SUB_NAME, MQIACF_SUB_STATUS_ATTRS, parameters);
    take_subscription_filters(display, parameters);
    return display;
}

Display read_queue_manager(Parameters& parameters) {
    const std::int32_t type =
        parameters.take_choice(MQIACF_Q_MGR_STATUS_INFO_TYPE,
                               {MQIACF_Q_MGR_STATUS_INFO_Q_MGR, MQIACF_Q_MGR_STATUS_INFO_NHA});
    return take_own(
        type == MQIACF_Q_MGR_STATUS_INFO_NHA ? Kind::replica_status : Kind::queue_manager_status,
        MQIACF_Q_MGR_STATUS_ATTRS, parameters);
}

Display read_publishing(Parameters& parameters) {
    Display display = take_own(Kind::publishing_status, MQIACF_PUBSUB_STATUS_ATTRS, parameters);
    const std::int32_t type = parameters.take_choice(
        MQIACF_PS_STATUS_TYPE, {MQPSST_ALL, MQPSST_LOCAL, MQPSST_PARENT, MQPSST_CHILD});
    if (type != MQPSST_ALL) {
        keep_only(display, MQIACF_PS_STATUS_TYPE, type);
    }
    return display;
}

Display read_listeners(Parameters& parameters) {
    return take_named(Kind::listener_status, MQCACH_LISTENER_NAME, MQIACF_LISTENER_STATUS_ATTRS,
                      parameters);
}

Display read_services(Parameters& parameters) {
    return take_named(Kind::service_status, MQCA_SERVICE_NAME, MQIACF_SERVICE_STATUS_ATTRS,
                      parameters);
}

Display read_applications(Parameters& parameters) {
    const std::int32_t type = parameters.take_choice(
        MQIACF_APPL_INFO_TYPE,
        {MQIACF_APPL_INFO_APPL, MQIACF_APPL_INFO_QMGR, MQIACF_APPL_INFO_LOCAL});
    Kind kind = Kind::application_status;
    if (type != MQIACF_APPL_INFO_APPL) {
        kind = type == MQIACF_APPL_INFO_QMGR ? Kind::application_share : Kind::application_instance;
    }
    return take_named(kind, MQCACF_APPL_NAME, MQIACF_APPL_INFO_ATTRS, parameters);
}

struct Inquiry {
    std::int32_t number;
    Family family;
    Display (*read)(Parameters&);
};

constexpr Inquiry inquiries[] = {
    {MQCMD_INQUIRE_Q_STATUS, Family::queue_status, read_queues},
    {MQCMD_INQUIRE_CHANNEL_STATUS, Family::channel_status, read_channels},
    {MQCMD_INQUIRE_CONNECTION, Family::connection, read_connections},
    {MQCMD_INQUIRE_TOPIC_STATUS, Family::topic_status, read_topics},
    {MQCMD_INQUIRE_SUB_STATUS, Family::subscription_status, read_subscriptions},
    {MQCMD_INQUIRE_Q_MGR_STATUS, Family::queue_manager_status, read_queue_manager},
    {MQCMD_INQUIRE_PUBSUB_STATUS, Family::publishing_status, read_publishing},
    {MQCMD_INQUIRE_LISTENER_STATUS, Family::listener_status, read_listeners},
    {MQCMD_INQUIRE_SERVICE_STATUS, Family::service_status, read_services},
    {MQCMD_INQUIRE_APPL_STATUS, Family::application_status, read_applications},
};

}  // namespace

std::optional<Command> read_status_inquiry(std::int32_t number, Parameters& parameters) {
    const Inquiry* inquiry = std::ranges::find(inquiries, number, &Inquiry::number);
    if (inquiry == std::end(inquiries)) {
        return std::nullopt;
    }
    return inquiry->read(parameters);
}

std::int32_t status_inquiry_for(Family family) {
    const Inquiry* inquiry = std::ranges::find(inquiries, family, &Inquiry::family);
    return inquiry == std::end(inquiries) ? MQCMD_NONE : inquiry->number;
}

}  // namespace quoin::admin::pcf
