#include "engine/topics/subscriptions.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/topics/topics.hpp"
#include "engine/transit/routes.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;
using objects::Kind;

constexpr std::string_view subscription_prefix = "subscription/";

std::string key_of(const Subscription& subscription) {
    return fmt::format("{}{}", subscription_prefix, subscription.id());
}

/// What decides which publications a subscription receives, and whose queue they go to.
constexpr std::pair<objects::Selector, Reason> fixed_attributes[] = {
    {MQCA_TOPIC_STRING, Reason::topic_not_alterable},
    {MQCA_TOPIC_NAME, Reason::topic_not_alterable},
    {MQIACF_WILDCARD_SCHEMA, Reason::topic_not_alterable},
    {MQCACF_SUB_SELECTOR, Reason::selector_not_alterable},
    {MQIACF_SUB_LEVEL, Reason::sublevel_not_alterable},
    {MQIACF_DESTINATION_CLASS, Reason::dest_class_not_alterable},
};

Outcome<void> check_alterable(const Subscription& subscription, const Subscription& changed) {
    const Definition& next = changed.definition;
    for (const auto& [selector, reason] : fixed_attributes) {
        if (next.value(selector) != subscription.definition.value(selector)) {
            return refuse(reason,
                          fmt::format("the {} of {} cannot change; remove it and make it again",
                                      objects::find_attribute(next.kind(), selector)->keyword,
                                      subscription.describe()));
        }
    }
    if (subscription.manner.is_grouped && (changed.destination() != subscription.destination() ||
                                           changed.correlation_id != subscription.correlation_id)) {
        return refuse(
            Reason::grouping_not_alterable,
            fmt::format("the queue and SubCorrelId of {} name its group, and cannot change",
                        subscription.describe()));
    }
    return {};
}

/// Keeps what the queue manager chose for the old definition.
void carry_over(const Subscription& old, Definition& next) {
    const auto keep = [&](objects::Selector selector) {
        next.set(selector, old.definition.value(selector));
    };
    for (const objects::Attribute& attribute : objects::attributes_of(next.kind())) {
        if (attribute.access == objects::Access::automatic) {
            keep(attribute.selector);
        }
    }
    if (old.is_managed()) {
        keep(MQCACF_DESTINATION);
        keep(MQCACF_DESTINATION_Q_MGR);
    }
    if (next.text(MQBACF_DESTINATION_CORREL_ID).empty()) {
        keep(MQBACF_DESTINATION_CORREL_ID);
    }
}

}  // namespace

Result<void> Subscriptions::load() {
    Result<void> loaded;
    core_.store.for_each_definition([&](std::string_view key, ByteView value) {
        if (!loaded || !key.starts_with(subscription_prefix)) {
            return;
        }
        if (Result<Subscription> stored = Subscription::decode(value)) {
            arrange_expiry(*add(std::move(*stored)));
        } else {
            loaded =
                fail(fmt::format("cannot read the stored {}: {}", key, stored.error().message));
        }
    });
    return loaded;
}

SubscriptionReference Subscriptions::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
}

std::vector<Subscription*> Subscriptions::matching(std::string_view topic) {
    std::vector<Subscription*> found;
    for (const PatternTree::Key number : tree_.matching(topic)) {
        found.push_back(all_.find(number)->second.get());
    }
    return found;
}

Outcome<void> Subscriptions::check_not_managed(std::string_view queue) const {
    if (!queue.starts_with(ManagedQueues::name_prefix)) {
        return {};
    }
    for (const auto& [number, subscription] : all_) {
        if (subscription->is_managed() && subscription->destination().view() == queue) {
            return refuse(Reason::object_in_use,
                          fmt::format("{} belongs to {}, and goes when that is removed", queue,
                                      subscription->describe()));
        }
    }
    return {};
}

Outcome<void> Subscriptions::check_topic(const Subscription& subscription) const {
    const TopicRules rules = objects_.rules_for(subscription.pattern.root());
    return rules.check(MQIA_INHIBIT_SUB, MQTA_SUB_INHIBITED, "ENABLED", Reason::sub_inhibited)
        .and_then([&]() -> Outcome<void> {
            if (!subscription.is_durable()) {
                return {};
            }
            return rules
                .check(MQIA_DURABLE_SUB, MQSUB_DURABLE_INHIBITED, "YES",
                       Reason::durability_not_allowed)
                .and_then([&] { return core_.check_room_for_object(); });
        });
}

/// A destination that does not exist yet is allowed, since a script may define it next.
Outcome<void> Subscriptions::check_destination(const Subscription& subscription) const {
    const QueueName name = subscription.destination();
    if (subscription.is_managed()) {
        return {};
    }
    if (name.empty()) {
        return refuse(Reason::invalid_destination,
                      "a subscription needs a DEST, or else DESTCLAS(MANAGED)");
    }
    Way way;
    const QueueManagerName owner{subscription.definition.text(MQCACF_DESTINATION_Q_MGR)};
    const bool is_here = find_route(core_, {name, owner}, nullptr, way) == QueueReference{};
    const QueueReference queue = is_here ? core_.directory.find_queue(name.view()) : nullptr;
    if (queue && queue->is(Kind::alias_queue) &&
        queue->definition.integer(MQIA_BASE_TYPE) == MQOT_TOPIC) {
        return refuse(Reason::invalid_destination,
                      fmt::format("{} is an alias for a topic, not for a queue", name.view()));
    }
    if (queue && subscription.is_durable() && is_temporary(queue->definition)) {
        return refuse(Reason::invalid_destination,
                      fmt::format("{} is a temporary dynamic queue, which a durable subscription "
                                  "would outlive",
                                  name.view()));
    }
    return {};
}

Outcome<void> Subscriptions::check_group(const Subscription& subscription) {
    if (!subscription.manner.is_grouped) {
        return {};
    }
    for (const auto& [number, other] : all_) {
        if (number != subscription.number && other->manner.is_grouped &&
            other->pattern.text() == subscription.pattern.text() &&
            other->destination() == subscription.destination() &&
            other->correlation_id == subscription.correlation_id &&
            other->level() == subscription.level()) {
            return refuse(Reason::duplicate_group_sub,
                          fmt::format("{} is in the same group, and has the same topic string",
                                      other->describe()));
        }
    }
    return {};
}

Outcome<SubscriptionReference> Subscriptions::create(Definition definition,
                                                     SubscriptionManner manner) {
    const WallTime now = core_.runtime.wall_time();
    const std::string id = to_hex(core_.identifiers->next_message_id().bytes);
    definition.set(MQBACF_SUB_ID, id);
    definition.set(MQCA_CREATION_DATE, attribute_date(now));
    definition.set(MQCA_CREATION_TIME, subscription_time(now));
    if (definition.text(MQBACF_DESTINATION_CORREL_ID).empty()) {
        definition.set(MQBACF_DESTINATION_CORREL_ID, id);
    }
    Outcome<Subscription> made =
        objects_.resolve(definition.text(MQCA_TOPIC_NAME), definition.text(MQCA_TOPIC_STRING))
            .and_then([&](std::string topic) {
                return Subscription::make(std::move(definition), std::move(topic));
            });
    if (!made) {
        return failure_of(made);
    }
    made->manner = manner;
    made->expires_at = expiry_time(made->definition.integer(MQIACF_EXPIRY), now);
    store::Transaction transaction;
    return check_topic(*made)
        .and_then([&] { return check_destination(*made); })
        .and_then([&] { return check_group(*made); })
        .and_then([&]() -> Outcome<void> {
            if (!made->is_managed()) {
                return {};
            }
            return managed_queues_
                .make(objects_.rules_for(made->pattern.root()), made->is_durable(), transaction)
                .map([&](const QueueReference& queue) {
                    made->definition.set(MQCACF_DESTINATION, std::string{queue->name()});
                    made->definition.set(MQCACF_DESTINATION_Q_MGR, std::string{core_.name.view()});
                });
        })
        .map([&] {
            SubscriptionReference added = add(std::move(*made));
            arrange_expiry(*added);
            save(*added, std::move(transaction));
            core_.topics->cluster.interests.review(*added);
            return added;
        });
}

Outcome<void> Subscriptions::alter(Subscription& subscription, Definition definition) {
    carry_over(subscription, definition);
    Subscription changed = subscription;
    changed.redefine(std::move(definition));
    return check_alterable(subscription, changed)
        .and_then([&] { return check_destination(changed); })
        .and_then([&] { return check_group(changed); })
        .map([&] {
            const std::int32_t old_expiry = subscription.definition.integer(MQIACF_EXPIRY);
            subscription.redefine(std::move(changed.definition));
            if (subscription.definition.integer(MQIACF_EXPIRY) == old_expiry) {
                save(subscription);
            } else {
                renew(subscription);
            }
            core_.topics->cluster.interests.review(subscription);
        });
}

void Subscriptions::renew(Subscription& subscription) {
    subscription.expires_at =
        expiry_time(subscription.definition.integer(MQIACF_EXPIRY), core_.runtime.wall_time());
    arrange_expiry(subscription);
    save(subscription);
}

void Subscriptions::remove(Subscription& subscription) {
    if (std::exchange(subscription.is_removed, true)) {
        return;
    }
    const SubscriptionReference alive = all_.extract(subscription.number).mapped();
    by_name_.erase(subscription.name());
    tree_.erase(subscription.pattern, subscription.number);
    arrange_expiry(subscription);
    core_.topics->cluster.interests.review(subscription);

    store::Transaction transaction;
    if (subscription.is_durable()) {
        transaction.undefine(key_of(subscription));
    }
    const QueueName destination = subscription.destination();
    if (const QueueReference queue = core_.directory.find_queue(destination.view());
        queue && subscription.is_managed()) {
        managed_queues_.abandon(*queue, transaction);
    }
    core_.directory.commit(transaction);
    managed_queues_.collect(destination);
}

SubscriptionReference Subscriptions::add(Subscription subscription) {
    subscription.number = ++last_number_;
    auto added = std::make_shared<Subscription>(std::move(subscription));
    all_.emplace(added->number, added);
    if (!added->name().empty()) {
        by_name_.emplace(added->name(), added);
    }
    tree_.insert(added->pattern, added->number);
    return added;
}

void Subscriptions::save(Subscription& subscription, store::Transaction transaction) {
    const WallTime now = core_.runtime.wall_time();
    subscription.definition.set(MQCA_ALTERATION_DATE, attribute_date(now));
    subscription.definition.set(MQCA_ALTERATION_TIME, subscription_time(now));
    if (subscription.is_durable()) {
        transaction.define(key_of(subscription), subscription.encode());
        core_.directory.commit(transaction);
    }
}

void Subscriptions::arrange_expiry(Subscription& subscription) {
    Runtime& runtime = core_.runtime;
    if (const std::optional<TimerId> old = std::exchange(subscription.expiry_timer, std::nullopt)) {
        runtime.cancel(*old);
    }
    if (subscription.is_removed || subscription.expires_at == WallTime::max()) {
        return;
    }
    const auto left = std::max(subscription.expires_at - runtime.wall_time(), WallTime::duration{});
    subscription.expiry_timer = runtime.at(runtime.steady_time() + left, [this, &subscription] {
        remove(subscription);
        core_.wakeups.run();
    });
}

}  // namespace quoin::engine
