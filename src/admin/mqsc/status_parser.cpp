#include "admin/mqsc/status_parser.hpp"

#include <algorithm>
#include <utility>

#include <cmqc.h>
#include <cmqcfc.h>

#include "admin/mqsc/display_parser.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Family;
using objects::Kind;
using Filters = std::vector<Filter>;

std::string_view take_type(Parameters& parameters, const Words& types) {
    return parameters.has_value("TYPE") ? parameters.take_choice("TYPE", types) : "";
}

Display read_rest(Subject subject, const Filters& filters, Parameters& parameters) {
    Display display = parse_display(std::move(subject), parameters);
    display.filters.insert(display.filters.end(), filters.begin(), filters.end());
    return display;
}

/// A set of attributes that has a keyword. To ask for it is to ask for no others.
void add_group(Display& display, std::initializer_list<objects::Selector> group,
               bool asks_for_all) {
    display.attributes.insert(display.attributes.end(), group);
    display.all_attributes = asks_for_all;
}

/// UNCOM is shown as NO or as a count, but may be compared with YES.
Filters take_uncommitted_filter(Parameters& parameters) {
    const Token* where = parameters.peek("WHERE");
    if (where == nullptr || where->items.size() != 3 || where->items[0].text != "UNCOM" ||
        !has({"EQ", "NE"}, where->items[1].text) || where->items[2].text != "YES") {
        return {};
    }
    const auto comparison =
        where->items[1].text == "EQ" ? Comparison::not_equal : Comparison::equal;
    parameters.take({"WHERE"}, "WHERE( attribute operator value )");
    return {{MQIACF_UNCOMMITTED_MSGS, comparison, MQQSUM_NO}};
}

std::int32_t take_open_type(Parameters& parameters) {
    const std::string_view type = parameters.take_choice("OPENTYPE", {"ALL", "INPUT", "OUTPUT"});
    if (type == "INPUT") {
        return MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE;
    }
    return type == "OUTPUT" ? MQOO_OUTPUT : 0;
}

Display read_queue_status(Phrase& phrase) {
    Parameters& parameters = phrase.parameters;
    const bool is_of_handles = take_type(parameters, {"QUEUE", "HANDLE"}) == "HANDLE";
    const bool asks_for_all = parameters.peek("ALL") != nullptr;
    const std::int32_t open_options = is_of_handles ? take_open_type(parameters) : 0;
    const Kind kind = is_of_handles ? Kind::handle_status : Kind::queue_status;
    Display display = read_rest({Family::queue_status, kind, phrase.read_name()},
                                take_uncommitted_filter(parameters), parameters);
    display.open_options = open_options;
    if (!is_of_handles && !parameters.take_flag({"MONITOR"}).empty()) {
        add_group(
            display,
            {MQCACF_LAST_GET_DATE, MQCACF_LAST_GET_TIME, MQCACF_LAST_PUT_DATE, MQCACF_LAST_PUT_TIME,
             MQIA_MONITORING_Q, MQIACF_OLDEST_MSG_AGE, MQIACF_Q_TIME_INDICATOR},
            asks_for_all);
    }
    return display;
}

Filters take_channel_filters(Parameters& parameters) {
    Filters filters;
    if (parameters.has_value("CONNAME")) {
        filters.push_back({MQCACH_CONNECTION_NAME, Comparison::like,
                           parameters.take_name("CONNAME").value_or("")});
    }
    if (parameters.has_value("XMITQ")) {
        filters.push_back(
            {MQCACH_XMIT_Q_NAME, Comparison::like, parameters.take_name("XMITQ").value_or("")});
    }
    if (parameters.has_value("CHLTYPE")) {
        const objects::Attribute& type =
            *objects::find_attribute(Kind::channel_status, MQIACH_CHANNEL_TYPE);
        if (const auto number = type.number_of(parameters.take_choice("CHLTYPE", words_of(type)))) {
            filters.push_back({type.selector, Comparison::equal, *number});
        }
    }
    return filters;
}

Display read_channel_status(Phrase& phrase) {
    Parameters& parameters = phrase.parameters;
    const bool asks_for_all = parameters.peek("ALL") != nullptr;
    const bool is_saved = parameters.take_flag({"CURRENT", "SAVED"}) == "SAVED";
    Display display = read_rest({Family::channel_status, Kind::channel_status, phrase.read_name()},
                                take_channel_filters(parameters), parameters);
    display.is_saved = is_saved;
    display.all_attributes = asks_for_all;
    if (!parameters.take_flag({"MONITOR"}).empty()) {
        add_group(
            display,
            {MQIACH_COMPRESSION_RATE, MQIACH_COMPRESSION_TIME, MQIACH_EXIT_TIME_INDICATOR,
             MQIA_MONITORING_CHANNEL, MQIACH_NETWORK_TIME_INDICATOR, MQIACH_BATCH_SIZE_INDICATOR,
             MQIACH_XMITQ_MSGS_AVAILABLE, MQIACH_XMITQ_TIME_INDICATOR},
            asks_for_all);
    }
    return display;
}

Display read_connections(Phrase& phrase) {
    Parameters& parameters = phrase.parameters;
    const std::string_view type = take_type(parameters, {"CONN", "HANDLE", "ALL", "*"});
    Subject subject{Family::connection, Kind::connection, phrase.read_name()};
    if (type == "HANDLE") {
        subject.kind = Kind::connection_handle;
    } else if (type == "ALL" || type == "*") {
        subject.kind.reset();
    }
    Filters filters;
    if (parameters.has_value("EXTCONN")) {
        filters.push_back({MQBACF_GENERIC_CONNECTION_ID, Comparison::like,
                           parameters.take_name("EXTCONN").value_or("")});
    }
    return read_rest(std::move(subject), filters, parameters);
}

/// Of the queue manager itself, which goes unnamed.
Display read_own_status(Kind kind, const Filters& filters, Phrase& phrase) {
    phrase.parameters.expect_bare(phrase.noun);
    return read_rest({objects::family_of(kind), kind, "*"}, filters, phrase.parameters);
}

Display read_queue_manager_status(Phrase& phrase) {
    if (take_type(phrase.parameters, {"QMGR", "NATIVEHA"}) == "NATIVEHA") {
        Display display = read_own_status(Kind::replica_status, {}, phrase);
        display.all_attributes = display.all_attributes || display.attributes.empty();
        return display;
    }
    Display display = read_own_status(Kind::queue_manager_status, {}, phrase);
    if (!phrase.parameters.take_flag({"LOG"}).empty()) {
        for (const objects::Attribute& each : objects::attributes_of(Kind::queue_manager_status)) {
            if (each.keyword.starts_with("LOG")) {
                display.attributes.push_back(each.selector);
            }
        }
    }
    return display;
}

Display read_publishing_status(Phrase& phrase) {
    Filters filters;
    const auto type = take_type(phrase.parameters, {"ALL", "LOCAL", "PARENT", "CHILD"});
    if (type == "PARENT" || type == "CHILD") {
        filters.push_back({MQIACF_PS_STATUS_TYPE, Comparison::equal,
                           type == "PARENT" ? MQPSST_PARENT : MQPSST_CHILD});
    }
    return read_own_status(Kind::publishing_status, filters, phrase);
}

Display read_named(Kind kind, Phrase& phrase) {
    return parse_display({objects::family_of(kind), kind, phrase.read_name()}, phrase.parameters);
}

Display read_listener_status(Phrase& phrase) {
    return read_named(Kind::listener_status, phrase);
}

Display read_service_status(Phrase& phrase) {
    return read_named(Kind::service_status, phrase);
}

Display read_application_status(Phrase& phrase) {
    const std::string_view type = take_type(phrase.parameters, {"APPL", "QMGR", "LOCAL"});
    const Kind unless_local = type == "QMGR" ? Kind::application_share : Kind::application_status;
    Display display =
        read_named(type == "LOCAL" ? Kind::application_instance : unless_local, phrase);
    display.all_attributes = display.all_attributes || display.attributes.empty();
    return display;
}

struct Reader {
    std::string_view noun;
    Display (*read)(Phrase&);
};

constexpr Reader readers[] = {{"APSTATUS", read_application_status},
                              {"CHSTATUS", read_channel_status},
                              {"CONN", read_connections},
                              {"LSSTATUS", read_listener_status},
                              {"PUBSUB", read_publishing_status},
                              {"QMSTATUS", read_queue_manager_status},
                              {"QSTATUS", read_queue_status},
                              {"SVSTATUS", read_service_status}};

}  // namespace

std::optional<Display> parse_status_display(Phrase& phrase) {
    const Reader* reader = std::ranges::find(readers, phrase.noun.keyword, &Reader::noun);
    if (phrase.verb != "DISPLAY" || reader == std::end(readers)) {
        return std::nullopt;
    }
    return reader->read(phrase);
}

}  // namespace quoin::admin::mqsc
