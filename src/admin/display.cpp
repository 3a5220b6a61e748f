#include "admin/display.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include <cmqcfc.h>

#include "admin/authorization.hpp"
#include "admin/clusters/records.hpp"
#include "admin/filter.hpp"
#include "admin/message_channels.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin {
namespace {

using objects::Access;
using objects::Attribute;
using objects::Definition;
using objects::Family;
using Definitions = std::vector<Definition>;

bool is_always_shown(objects::Kind kind, const Attribute& attribute) {
    if (kind == objects::Kind::cluster_member &&
        (attribute.selector == MQCACH_CHANNEL_NAME || attribute.selector == MQCA_CLUSTER_NAME)) {
        return true;
    }
    // Nothing else tells the instances of one name apart.
    if (kind != objects::Kind::cluster_member && attribute.selector == MQCA_CLUSTER_Q_MGR_NAME) {
        return true;
    }
    return attribute.access == Access::name || attribute.selector == MQBACF_SUB_ID ||
           (attribute.access == Access::subtype && attribute.keyword != "TRPTYPE");
}

bool is_asked_for(const Attribute& attribute, const Display& display) {
    return display.all_attributes ||
           std::ranges::count(display.attributes, attribute.selector) > 0 ||
           std::ranges::count(display.filters, std::optional{attribute.selector},
                              &Filter::selector) > 0;
}

ShownObject show(const Definition& definition, const Display& display) {
    ShownObject shown;
    for (const Attribute& attribute : objects::attributes_of(definition.kind())) {
        if (is_always_shown(definition.kind(), attribute) || is_asked_for(attribute, display)) {
            const bool masked = attribute.type == objects::Type::secret &&
                                !definition.text(attribute.selector).empty();
            shown.push_back({&attribute, masked ? objects::Value{std::string{"********"}}
                                                : definition.value(attribute.selector)});
        }
    }
    return shown;
}

/// The family whose objects are shown among those of the subject's.
std::optional<Family> companion_of(const Display& display) {
    const Subject& subject = display.subject;
    if (subject.family == Family::channel && !subject.kind) {
        return Family::client_channel;
    }
    if (display.includes_cluster && subject.family == Family::queue) {
        return Family::cluster_queue;
    }
    if (display.includes_cluster && subject.family == Family::topic) {
        return Family::cluster_topic;
    }
    return std::nullopt;
}

/// Both are in order of name, and so is the result.
Definitions merged(Definitions first, Definitions second) {
    Definitions all;
    std::merge(std::make_move_iterator(first.begin()), std::make_move_iterator(first.end()),
               std::make_move_iterator(second.begin()), std::make_move_iterator(second.end()),
               std::back_inserter(all), [](const Definition& left, const Definition& right) {
                   return std::pair{left.name(), left.kind()} <
                          std::pair{right.name(), right.kind()};
               });
    return all;
}

/// Only a subscription's status has its full topic string.
void resolve_topic_strings(const engine::QueueManager& queue_manager, Definitions& subscriptions) {
    std::map<objects::Value, objects::Value> by_identifier;
    for (const Definition& status : queue_manager.describe_all(Family::subscription_status, {})) {
        by_identifier.emplace(status.value(MQBACF_SUB_ID), status.value(MQCA_TOPIC_STRING));
    }
    for (Definition& subscription : subscriptions) {
        if (const auto full = by_identifier.find(subscription.value(MQBACF_SUB_ID));
            full != by_identifier.end()) {
            subscription.set(MQCA_TOPIC_STRING, full->second);
        }
        subscription.set(MQIA_DISPLAY_TYPE, MQDOPT_RESOLVED);
    }
}

/// They show only if a filter asks about the type of subscription.
void leave_out_proxies(const Display& display, Definitions& subscriptions) {
    if (std::ranges::count(display.filters, std::optional{MQIACF_SUB_TYPE}, &Filter::selector) ==
        0) {
        std::erase_if(subscriptions, [](const Definition& each) {
            return each.integer(MQIACF_SUB_TYPE) == MQSUBTYPE_PROXY;
        });
    }
}

}  // namespace

void include_proxies(Display& display) {
    // No subscription has this type, so all pass.
    display.filters.push_back({MQIACF_SUB_TYPE, Comparison::not_equal, MQSUBTYPE_ALL});
}

Definitions objects_named(const Context& context, const Subject& subject) {
    const engine::QueueManager& queue_manager = context.queue_manager;
    if (clusters::is_of_records(subject.family)) {
        return clusters::records(context, subject.family, subject.name);
    }
    if (subject.family == Family::queue_manager) {
        return {queue_manager.definition()};
    }
    if (subject.identifier || subject.family == Family::topic_status) {
        Definitions found = queue_manager.describe_all(subject.family, subject.name);
        std::erase_if(found, [&](const Definition& each) {
            return subject.identifier && each.text(MQBACF_SUB_ID) != *subject.identifier;
        });
        return found;
    }
    if (const std::string_view name = subject.name; name.ends_with('*')) {
        return queue_manager.describe_all(subject.family, name.substr(0, name.size() - 1));
    }
    auto found = queue_manager.describe(subject.family, subject.name);
    return found ? Definitions{std::move(*found)} : Definitions{};
}

Attempt<Shown> display_objects(const Context& context, const Display& display) {
    const Subject& subject = display.subject;
    Definitions definitions = objects_named(context, subject);
    show_pending_resets(context, definitions);
    if (const std::optional<Family> companion = companion_of(display)) {
        definitions = merged(std::move(definitions),
                             objects_named(context, {*companion, std::nullopt, subject.name}));
    }
    if (!subject.identifier &&
        (subject.family == Family::subscription || subject.family == Family::subscription_status)) {
        leave_out_proxies(display, definitions);
    }
    if (subject.family == Family::subscription && !display.as_defined) {
        resolve_topic_strings(context.queue_manager, definitions);
    }
    Shown shown;
    for (const Definition& definition : definitions) {
        if (subject.kind.value_or(definition.kind()) == definition.kind() &&
            std::ranges::all_of(display.filters,
                                [&](const Filter& filter) { return passes(definition, filter); })) {
            shown.objects.push_back(show(definition, display));
        }
    }
    withhold_forbidden(context, display, shown);
    if (shown.objects.empty() && shown.withheld.empty()) {
        return failure(Cause::not_found, subject.identifier.value_or(subject.name));
    }
    return shown;
}

}  // namespace quoin::admin
