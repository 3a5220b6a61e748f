// The commands that work from a kind's table of attributes.

#include <utility>

#include <cmqxc.h>

#include "admin/display.hpp"
#include "admin/pcf/object_types.hpp"
#include "admin/pcf/readers.hpp"
#include "admin/pcf/values.hpp"

namespace quoin::admin::pcf {
namespace {

using objects::Attribute;
using objects::Family;
using objects::Kind;

std::int32_t reason_for_subtype(Selector subtype) {
    switch (subtype) {
        case MQIA_Q_TYPE:
            return MQRCCF_Q_TYPE_ERROR;
        case MQIACH_CHANNEL_TYPE:
            return MQRCCF_CHANNEL_TYPE_ERROR;
        case MQIA_AUTH_INFO_TYPE:
            return MQRC_AUTH_INFO_TYPE_ERROR;
        case MQIACH_XMIT_PROTOCOL_TYPE:
            return MQRCCF_XMIT_PROTOCOL_TYPE_ERR;
        default:
            return MQRCCF_PARM_VALUE_ERROR;
    }
}

/// The value of the subtype that stands for every kind.
std::int32_t wildcard_of(Selector subtype) {
    switch (subtype) {
        case MQIA_Q_TYPE:
            return MQQT_ALL;
        case MQIACH_CHANNEL_TYPE:
            return MQCHT_ALL;
        default:
            return MQAIT_ALL;
    }
}

class ObjectReader {
public:
    ObjectReader(const ObjectType& type, Parameters& parameters)
        : type_(type), parameters_(parameters) {}

    std::optional<Request> read(std::int32_t number) {
        const ObjectType::Commands& commands = type_.commands;
        if (number == commands.create) {
            return Request{read_define(type_.name, std::nullopt)};
        }
        if (number == commands.copy) {
            return Request{read_define(type_.to, parameters_.require_text(type_.from))};
        }
        if (number == commands.change) {
            return Request{read_change()};
        }
        if (number == commands.remove) {
            return Request{read_delete()};
        }
        if (number == commands.inquire) {
            return Request{read_inquiry()};
        }
        if (number == commands.inquire_names) {
            return Request{Display{take_inquired()}, Shape::names};
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::optional<Kind> kind_numbered(std::int32_t number) const {
        for (const Kind kind : objects::all_kinds()) {
            const Attribute* subtype = objects::find_attribute(kind, type_.subtype);
            // Another member's queue can only be inquired about.
            if (kind != Kind::cluster_queue && object_type_of(objects::family_of(kind)) == &type_ &&
                subtype != nullptr && subtype->initial.number == number) {
                return kind;
            }
        }
        return std::nullopt;
    }

    void narrow(Subject& subject, std::int32_t number) {
        if (const std::optional<Kind> kind = kind_numbered(number)) {
            subject.kind = kind;
            subject.family = objects::family_of(*kind);
        } else {
            parameters_.reject(reason_for_subtype(type_.subtype), type_.subtype);
        }
    }

    /// For a command that assigns attributes, and so must say which kind it means.
    Subject take_one_kind(Subject subject) {
        if (type_.subtype != 0) {
            parameters_.require(type_.subtype);
            if (const auto number = parameters_.take_integer(type_.subtype)) {
                narrow(subject, *number);
            }
            return subject;
        }
        for (const Attribute& attribute : objects::attributes_of(type_.kind)) {
            if (attribute.access == objects::Access::subtype) {
                parameters_.take_choice(attribute.selector, {attribute.initial.number},
                                        reason_for_subtype(attribute.selector));
            }
        }
        return subject;
    }

    Subject take_any_kind() {
        Subject subject = take_subject(type_.kind, type_.name, parameters_);
        if (type_.subtype != 0) {
            subject.kind.reset();
            const auto number = parameters_.take_integer(type_.subtype);
            if (number && *number != wildcard_of(type_.subtype)) {
                narrow(subject, *number);
            }
        }
        return subject;
    }

    Subject take_inquired() {
        if (type_.family == Family::queue &&
            parameters_.take_integer(MQIA_Q_TYPE) == MQQT_CLUSTER) {
            return take_subject(Kind::cluster_queue, type_.name, parameters_);
        }
        return take_any_kind();
    }

    Define read_define(Selector name, std::optional<std::string> like) {
        Subject subject = take_one_kind({type_.family, type_.kind, parameters_.require_text(name)});
        std::vector<Assignment> assignments =
            take_assignments(subject.kind.value_or(type_.kind), parameters_);
        return {std::move(subject), std::move(assignments), std::move(like),
                parameters_.take_flag(MQIACF_REPLACE, MQRCCF_REPLACE_VALUE_ERROR),
                type_.family == Family::subscription && parameters_.take_flag(MQIACF_IGNORE_STATE)};
    }

    Alter read_change() {
        Alter alter{take_one_kind(take_subject(type_.kind, type_.name, parameters_))};
        alter.assignments = take_assignments(alter.subject.kind.value_or(type_.kind), parameters_);
        if (type_.family == Family::queue || type_.family == Family::queue_manager) {
            alter.force = parameters_.take_flag(MQIACF_FORCE, MQRCCF_FORCE_VALUE_ERROR);
        }
        return alter;
    }

    Delete read_delete() {
        Delete deletion{take_any_kind()};
        deletion.if_present = parameters_.take_flag(MQIACF_IGNORE_STATE);
        deletion.keeps_authority =
            parameters_.take_choice(MQIACF_REMOVE_AUTHREC, {MQRAR_YES, MQRAR_NO}) == MQRAR_NO;
        if (type_.family == Family::queue) {
            deletion.purge = parameters_.take_flag(MQIACF_PURGE, MQRCCF_PURGE_VALUE_ERROR);
        } else if (type_.family == Family::channel &&
                   parameters_.take_choice(MQIACH_CHANNEL_TABLE, {MQCHTAB_Q_MGR, MQCHTAB_CLNTCONN},
                                           MQRCCF_CHANNEL_TABLE_ERROR) == MQCHTAB_CLNTCONN) {
            deletion.subject.family = Family::client_channel;
        }
        return deletion;
    }

    Display read_inquiry() {
        Display display = take_display(take_inquired(), type_.attributes, parameters_);
        take_choosers(display);
        return display;
    }

    /// The parameters that choose among objects, as a filter does.
    void take_choosers(Display& display) {
        switch (type_.family) {
            case Family::queue:
                take_cluster(MQCA_CLUSTER_NAMELIST, display);
                [[fallthrough]];
            case Family::topic:
                take_cluster(MQCA_CLUSTER_NAME, display);
                display.includes_cluster =
                    parameters_.take_integer(MQIACF_CLUSTER_INFO).has_value();
                if (type_.family == Family::topic) {
                    display.includes_cluster |= parameters_.has(MQIA_TOPIC_TYPE);
                    display.subject.kind.reset();
                    take_type_or_all(MQIA_TOPIC_TYPE, MQTOPT_ALL, display);
                }
                break;
            case Family::listener:
                take_type_or_all(MQIACH_XMIT_PROTOCOL_TYPE, MQXPT_ALL, display);
                break;
            case Family::subscription:
                take_subscription_filters(display, parameters_);
                display.as_defined =
                    parameters_.take_choice(MQIA_DISPLAY_TYPE, {MQDOPT_RESOLVED, MQDOPT_DEFINED}) ==
                    MQDOPT_DEFINED;
                break;
            default:
                break;
        }
    }

    void take_cluster(Selector selector, Display& display) {
        if (auto pattern = parameters_.take_text(selector)) {
            if (*pattern == "*") {  // Any cluster, which is not the same as none.
                display.filters.push_back({selector, Comparison::not_equal, std::string{}});
            }
            display.filters.push_back({selector, Comparison::like, std::move(*pattern)});
        }
    }

    void take_type_or_all(Selector selector, std::int32_t all, Display& display) {
        if (const auto number = parameters_.take_integer(selector); number && *number != all) {
            keep_only(display, selector, *number);
        }
    }

    const ObjectType& type_;
    Parameters& parameters_;
};

}  // namespace

Subject take_subject(Kind kind, Selector name, Parameters& parameters) {
    Subject subject{objects::family_of(kind), kind};
    if (name == MQCACF_SUB_NAME && parameters.has(MQBACF_SUB_ID)) {
        subject.identifier = parameters.take_bytes(MQBACF_SUB_ID);
        parameters.take_text(name);
    } else if (kind != Kind::queue_manager) {
        subject.name = parameters.require_text(name);
    }
    return subject;
}

void keep_only(Display& display, Selector selector, std::int32_t number) {
    Filter& filter = display.filters.emplace_back();
    filter.selector = selector;
    filter.operand = number;
}

void take_subscription_filters(Display& display, Parameters& parameters) {
    const std::int32_t type = parameters.take_choice(
        MQIACF_SUB_TYPE,
        {MQSUBTYPE_USER, MQSUBTYPE_ALL, MQSUBTYPE_API, MQSUBTYPE_ADMIN, MQSUBTYPE_PROXY});
    if (type == MQSUBTYPE_ALL) {
        include_proxies(display);
    } else if (type != MQSUBTYPE_USER) {
        keep_only(display, MQIACF_SUB_TYPE, type);
    }
    const std::int32_t durability = parameters.take_choice(
        MQIACF_DURABLE_SUBSCRIPTION, {MQSUB_DURABLE_ALL, MQSUB_DURABLE_YES, MQSUB_DURABLE_NO});
    if (durability != MQSUB_DURABLE_ALL) {
        keep_only(display, MQIACF_DURABLE_SUBSCRIPTION, durability);
    }
}

std::optional<Request> read_object_command(std::int32_t number, Parameters& parameters) {
    for (const ObjectType& type : object_types()) {
        if (auto request = ObjectReader{type, parameters}.read(number)) {
            return request;
        }
    }
    return std::nullopt;
}

}  // namespace quoin::admin::pcf
