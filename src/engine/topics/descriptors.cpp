#include "engine/topics/descriptors.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/option_rules.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;

/// An option of MQSUB that stands for one value of an attribute.
struct Switch {
    std::int32_t option;
    objects::Selector selector;
    std::int32_t on;
    std::int32_t off;
    /// The option, if there is one, that stands for the other value.
    std::int32_t opposite = 0;
};

constexpr Switch switches[] = {
    {MQSO_DURABLE, MQIACF_DURABLE_SUBSCRIPTION, MQSUB_DURABLE_YES, MQSUB_DURABLE_NO},
    {MQSO_MANAGED, MQIACF_DESTINATION_CLASS, MQDC_MANAGED, MQDC_PROVIDED},
    {MQSO_PUBLICATIONS_ON_REQUEST, MQIACF_REQUEST_ONLY, MQRU_PUBLISH_ON_REQUEST, MQRU_PUBLISH_ALL},
    {MQSO_SCOPE_QMGR, MQIACF_SUBSCRIPTION_SCOPE, MQTSCOPE_QMGR, MQTSCOPE_ALL},
    {MQSO_WILDCARD_CHAR, MQIACF_WILDCARD_SCHEMA, MQWS_CHAR, MQWS_TOPIC, MQSO_WILDCARD_TOPIC},
    {MQSO_ANY_USERID, MQIACF_VARIABLE_USER_ID, MQVU_ANY_USER, MQVU_FIXED_USER, MQSO_FIXED_USERID},
};

Outcome<void> check_numbers(const SubscriptionDescriptor& descriptor) {
    if (descriptor.expiry < MQEI_UNLIMITED || descriptor.expiry > longest_expiry) {
        return refuse(Reason::sd_error,
                      "SubExpiry must be MQEI_UNLIMITED or up to 999999999 tenths of a second");
    }
    if (descriptor.priority != MQPRI_PRIORITY_AS_PUBLISHED &&
        (descriptor.priority < MQPRI_PRIORITY_AS_Q_DEF || descriptor.priority > highest_priority)) {
        return refuse(Reason::priority_error,
                      "PubPriority must be MQPRI_PRIORITY_AS_PUBLISHED, MQPRI_PRIORITY_AS_Q_DEF or "
                      "from 0 to 9");
    }
    if (descriptor.level < 0 || descriptor.level > 9) {
        return refuse(Reason::sd_error, "SubLevel must be from 0 to 9");
    }
    return {};
}

Outcome<void> set_destination(Definition& definition, const ConnectionState& connection,
                              HandleId destination) {
    const Outcome<Handle*> handle = connection.handles.find(destination);
    if (!handle || !(*handle)->target() ||
        !(*handle)->options().has(input_options | MQOO_BROWSE | MQOO_OUTPUT)) {
        return refuse(Reason::hobj_error,
                      "without MQSO_MANAGED, Hobj must be a queue that is open for input, browsing "
                      "or output");
    }
    if ((*handle)->target()->name().starts_with(ManagedQueues::name_prefix)) {
        return refuse(Reason::hobj_error,
                      "Hobj is a managed queue, which would go with its own subscription");
    }
    return (*handle)->check_current().map([&] {
        const auto [name, owner] = (*handle)->opened_as();
        definition.set(MQCACF_DESTINATION, std::string{name.view()});
        // A cluster's queue stays free to be any member's.
        const bool is_here = owner.empty() && !(*handle)->course;
        definition.set(MQCACF_DESTINATION_Q_MGR,
                       std::string{(is_here ? connection.core.name : owner).view()});
    });
}

/// Sets what both MQSO_CREATE and MQSO_ALTER do.
void set_fields(Definition& definition, const Application& application,
                const SubscriptionDescriptor& descriptor) {
    const SubscribeOptions options = descriptor.options;
    for (const Switch& each : switches) {
        if (each.opposite == 0 || options.has(each.option | each.opposite)) {
            definition.set(each.selector, options.has(each.option) ? each.on : each.off);
        }
    }
    const bool sets_identity = options.has(MQSO_SET_IDENTITY_CONTEXT);
    definition.set(
        MQBACF_ACCOUNTING_TOKEN,
        to_hex((sets_identity ? descriptor.accounting_token : application.accounting_token).bytes));
    definition.set(MQCACF_APPL_IDENTITY_DATA,
                   std::string{sets_identity ? descriptor.application_data.view() : ""});
    definition.set(MQBACF_DESTINATION_CORREL_ID, options.has(MQSO_SET_CORREL_ID)
                                                     ? to_hex(descriptor.correlation_id.bytes)
                                                     : std::string{});
    definition.set(MQCACF_SUB_USER_ID, std::string{subscriber_of(application, descriptor).view()});
    definition.set(MQCACF_SUB_USER_DATA, descriptor.user_data);
    definition.set(MQIACF_EXPIRY, descriptor.expiry);
    definition.set(MQIACF_PUB_PRIORITY, descriptor.priority);
    definition.set(MQIACF_SUB_LEVEL, descriptor.level);
}

Outcome<void> check_same_kind(const Core& core, const SubscriptionDescriptor& descriptor,
                              const Subscription& old) {
    const auto unalterable = [&](Reason reason, std::string_view what) {
        return refuse(reason, fmt::format("MQSO_ALTER cannot change the {} of {}; remove it and "
                                          "make it again",
                                          what, old.describe()));
    };
    if (descriptor.options.has(MQSO_DURABLE) != old.is_durable()) {
        return unalterable(Reason::durability_not_alterable, "durability");
    }
    if (descriptor.options.has(MQSO_GROUP_SUB) != old.manner.is_grouped) {
        return unalterable(Reason::grouping_not_alterable, "grouping");
    }
    if ((!descriptor.object_name.empty() || !descriptor.topic_string.empty()) &&
        core.topics->objects.resolve(descriptor.object_name.view(), descriptor.topic_string) !=
            old.pattern.text()) {
        return unalterable(Reason::topic_not_alterable, "topic");
    }
    return {};
}

}  // namespace

Outcome<void> check_descriptor(const SubscriptionDescriptor& descriptor) {
    const SubscribeOptions options = descriptor.options;
    return check_options(options).and_then([&]() -> Outcome<void> {
        if (descriptor.name.empty() && (options.has(MQSO_DURABLE) || !options.has(MQSO_CREATE))) {
            return refuse(Reason::sub_name_error,
                          "a subscription that is durable, resumed or altered needs a SubName");
        }
        if (descriptor.name == Subscriptions::template_name) {
            return refuse(Reason::invalid_subscription,
                          fmt::format("{} is only the pattern for DEFINE SUB", descriptor.name));
        }
        return options.has(MQSO_CREATE | MQSO_ALTER) ? check_numbers(descriptor) : Outcome<void>{};
    });
}

UserName subscriber_of(const Application& application, const SubscriptionDescriptor& descriptor) {
    const bool is_alternate =
        descriptor.options.has(MQSO_ALTERNATE_USER_AUTHORITY) && !descriptor.alternate_user.empty();
    return is_alternate ? descriptor.alternate_user : application.user;
}

Outcome<Definition> new_definition(const ConnectionState& connection,
                                   const SubscribeRequest& request) {
    const SubscriptionDescriptor& descriptor = request.descriptor;
    Definition definition{objects::Kind::subscription, descriptor.name};
    definition.set(MQIACF_SUB_TYPE, MQSUBTYPE_API);
    definition.set(MQIACF_VARIABLE_USER_ID, MQVU_FIXED_USER);
    definition.set(MQCA_TOPIC_NAME, std::string{descriptor.object_name.view()});
    definition.set(MQCA_TOPIC_STRING, descriptor.topic_string);
    definition.set(MQCACF_SUB_SELECTOR, descriptor.selection);
    set_fields(definition, connection.application, descriptor);
    if (descriptor.options.has(MQSO_MANAGED)) {
        return definition;
    }
    return set_destination(definition, connection, request.destination).map([&] {
        return std::move(definition);
    });
}

Outcome<Definition> altered_definition(const ConnectionState& connection,
                                       const SubscribeRequest& request, const Subscription& old) {
    const SubscriptionDescriptor& descriptor = request.descriptor;
    Definition definition = old.definition;
    set_fields(definition, connection.application, descriptor);
    // With MQSO_CREATE the descriptor is complete, so no selector means none.
    if (!descriptor.selection.empty() || descriptor.options.has(MQSO_CREATE)) {
        definition.set(MQCACF_SUB_SELECTOR, descriptor.selection);
    }
    const bool moves = !old.is_managed() && !descriptor.options.has(MQSO_MANAGED) &&
                       request.destination != HandleId{MQHO_NONE};
    return check_same_kind(connection.core, descriptor, old)
        .and_then([&] {
            return moves ? set_destination(definition, connection, request.destination)
                         : Outcome<void>{};
        })
        .map([&] { return std::move(definition); });
}

SubscriptionDescriptor describe(const Subscription& subscription, SubscriptionDescriptor asked,
                                WallTime now) {
    const Definition& definition = subscription.definition;
    asked.correlation_id = subscription.correlation_id;
    if (!asked.options.has(MQSO_RESUME)) {
        return asked;
    }
    std::int32_t& bits = asked.options.bits;
    for (const Switch& each : switches) {
        bits &= ~(each.option | each.opposite);
        bits |= definition.integer(each.selector) == each.on ? each.option : each.opposite;
    }
    bits = (bits & ~MQSO_GROUP_SUB) | (subscription.manner.is_grouped ? MQSO_GROUP_SUB : 0);
    asked.object_name = QueueName{definition.text(MQCA_TOPIC_NAME)};
    asked.expiry = remaining_expiry(subscription.expires_at, now);
    asked.topic_string = definition.text(MQCA_TOPIC_STRING);
    asked.user_data = definition.text(MQCACF_SUB_USER_DATA);
    asked.priority = definition.integer(MQIACF_PUB_PRIORITY);
    asked.accounting_token = subscription.identity.accounting_token;
    asked.application_data = subscription.identity.application_data;
    asked.selection = definition.text(MQCACF_SUB_SELECTOR);
    asked.level = subscription.level();
    return asked;
}

}  // namespace quoin::engine
