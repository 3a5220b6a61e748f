#include "engine/topics/commands.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "engine/topics/catching_up.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;
using objects::Family;
using objects::Kind;

tl::unexpected<Refusal> no_such_subscription(std::string_view name) {
    return refuse(Reason::unknown_object_name, fmt::format("there is no subscription '{}'", name));
}

tl::unexpected<Refusal> in_use(const Subscription& subscription) {
    return refuse(
        Reason::object_in_use,
        fmt::format("{} is open; DISPLAY SBSTATUS shows the connection", subscription.describe()));
}

TopicPattern pattern_of(std::string_view text) {
    return TopicPattern::parse(std::string{text}, Wildcards::levels).value();
}

std::int32_t as_count(std::int64_t count) {
    return static_cast<std::int32_t>(std::min<std::int64_t>(count, INT32_MAX));
}

void set_moment(Definition& status, objects::Selector date, objects::Selector time,
                std::optional<WallTime> moment) {
    if (moment) {
        status.set(date, attribute_date(*moment));
        status.set(time, subscription_time(*moment));
    }
}

Definition status_of(const Subscription& subscription, Kind kind) {
    Definition status{kind, subscription.name()};
    status.set(MQCA_TOPIC_STRING, subscription.pattern.text());
    for (const objects::Selector selector :
         {MQBACF_SUB_ID, MQCACF_SUB_USER_ID, MQIACF_DURABLE_SUBSCRIPTION, MQIACF_SUB_TYPE}) {
        status.set(selector, subscription.definition.value(selector));
    }
    set_moment(status, MQCA_RESUME_DATE, MQCA_RESUME_TIME, subscription.resumed_at);
    set_moment(status, MQCACF_LAST_MSG_DATE, MQCACF_LAST_MSG_TIME, subscription.last_message_at);
    if (!subscription.holders.empty()) {
        status.set(MQBACF_CONNECTION_ID, to_hex(subscription.holders.front().second.bytes));
    }
    status.set(MQIACF_MESSAGE_COUNT, as_count(subscription.message_count));
    return status;
}

Definition status_of(const Publisher& publisher) {
    Definition status{Kind::publisher_status, publisher.topic};
    set_moment(status, MQCACF_LAST_PUB_DATE, MQCACF_LAST_PUB_TIME, publisher.last_publication_at);
    status.set(MQBACF_CONNECTION_ID, to_hex(publisher.connection.bytes));
    status.set(MQIACF_PUBLISH_COUNT, as_count(publisher.publication_count));
    return status;
}

Definition describe(const Subscription& subscription, Family family) {
    return family == Family::subscription ? subscription.definition
                                          : status_of(subscription, Kind::subscription_status);
}

using Publishers = std::vector<std::shared_ptr<const Publisher>>;

/// Every topic that something mentions and that matches, and those above them that do.
std::map<std::string, Publishers> topics_in_use(Topics& topics, const TopicPattern& pattern) {
    std::map<std::string, Publishers> found;
    const auto add = [&](std::string_view topic) {
        for (std::size_t end = topic.size(); end != 0 && end != std::string_view::npos;
             end = topic.rfind('/', end - 1)) {
            if (pattern.matches(topic.substr(0, end))) {
                found.try_emplace(std::string{topic.substr(0, end)});
            }
        }
    };
    if (pattern.matches("")) {
        found.try_emplace("");
    }
    std::ranges::for_each(topics.objects.strings(), add);
    for (const Proxy* proxy : topics.cluster.proxies.all()) {
        add(proxy->pattern.root());
    }
    for (const auto& [number, subscription] : topics.subscriptions.all()) {
        add(subscription->pattern.root());
    }
    std::ranges::for_each(topics.retained.topics_matching(pattern_of("#")), add);
    for (const auto& each : topics.publishers) {
        if (const auto publisher = each.lock()) {
            add(publisher->topic);
            if (const auto topic = found.find(publisher->topic); topic != found.end()) {
                topic->second.push_back(publisher);
            }
        }
    }
    return found;
}

Definition topic_status(Topics& topics, const std::string& topic, const TopicRules& rules) {
    Definition status{Kind::topic_status, topic};
    for (const objects::Attribute& attribute : objects::attributes_of(Kind::topic_status)) {
        if (attribute.access == objects::Access::live &&
            objects::find_attribute(Kind::topic, attribute.selector) != nullptr) {
            status.set(attribute.selector,
                       rules.source_of(attribute.selector).value(attribute.selector));
        }
    }
    if (const Definition* object = topics.objects.at(topic)) {
        status.set(MQCA_ADMIN_TOPIC_NAME, std::string{object->name()});
    }
    if (const auto clusters = topics.cluster.shared.clusters_of(topic); !clusters.empty()) {
        status.set(MQCA_CLUSTER_NAME, std::string{clusters.front().view()});
    }
    status.set(MQIACF_RETAINED_PUBLICATION,
               topics.retained.find(topic) != nullptr ? MQQSO_YES : MQQSO_NO);
    return status;
}

}  // namespace

bool is_subscription(Family family, std::string_view name) {
    return family == Family::subscription && name != Subscriptions::template_name;
}

Outcome<void> define_subscription(Core& core, Definition definition, DefineMode mode) {
    Subscriptions& subscriptions = core.topics->subscriptions;
    if (const SubscriptionReference old = subscriptions.find(definition.name())) {
        if (mode == DefineMode::create) {
            return refuse(Reason::object_already_exists,
                          fmt::format("{} already exists", old->describe()));
        }
        return old->is_durable() ? subscriptions.alter(*old, std::move(definition)) : in_use(*old);
    }
    if (mode == DefineMode::alter) {
        return no_such_subscription(definition.name());
    }
    return subscriptions.create(std::move(definition), {})
        .map([&](const SubscriptionReference& made) {
            if (!made->is_on_request()) {
                send_retained(core, made, [&core, made](const Outcome<std::int32_t>& sent) {
                    if (!sent) {
                        core.diagnostics.warning(
                            fmt::format("For {}, {}", made->describe(), sent.error().explanation));
                    }
                });
            }
        });
}

Outcome<void> remove_subscription(Core& core, std::string_view name) {
    const SubscriptionReference subscription = core.topics->subscriptions.find(name);
    if (!subscription) {
        return no_such_subscription(name);
    }
    if (!subscription->holders.empty()) {
        return in_use(*subscription);
    }
    core.topics->subscriptions.remove(*subscription);
    return {};
}

Outcome<void> clear_retained(Core& core, std::string_view pattern) {
    if (core.topics->retained.clear(pattern_of(pattern)) == 0) {
        return refuse(Reason::no_retained_msg, "No topic that matches has a retained publication.");
    }
    return {};
}

std::optional<Definition> describe_subscription_status(const Core& core, std::string_view name) {
    const SubscriptionReference found = core.topics->subscriptions.find(name);
    return found ? std::optional{status_of(*found, Kind::subscription_status)} : std::nullopt;
}

std::vector<Definition> describe_subscriptions(const Core& core, Family family,
                                               std::string_view prefix) {
    std::vector<Definition> found;
    for (const auto& [number, subscription] : core.topics->subscriptions.all()) {
        if (subscription->name().starts_with(prefix)) {
            found.push_back(describe(*subscription, family));
        }
    }
    for (const Proxy* proxy : core.topics->cluster.proxies.all()) {
        if (const Subscription shown = proxy->as_subscription(); shown.name().starts_with(prefix)) {
            found.push_back(describe(shown, family));
        }
    }
    for (const std::string_view name : core.directory.names(family, prefix)) {
        found.push_back(*core.directory.find(family, name));
    }
    std::ranges::sort(found, {}, [](const Definition& each) {
        return std::pair{each.name(), each.text(MQBACF_SUB_ID)};
    });
    return found;
}

std::vector<Definition> describe_topics(const Core& core, std::string_view pattern) {
    Topics& topics = *core.topics;
    std::vector<Definition> found;
    for (const auto& [topic, publishers] : topics_in_use(topics, pattern_of(pattern))) {
        const TopicRules rules = topics.objects.rules_for(topic);
        std::vector<Subscription*> subscribers = topics.subscriptions.matching(topic);
        std::erase_if(subscribers, [&](const auto* each) { return rules.blocks(each->pattern); });
        std::deque<Subscription> proxies;
        for (const Proxy* proxy : topics.cluster.proxies.matching(topic)) {
            subscribers.push_back(&proxies.emplace_back(proxy->as_subscription()));
        }
        Definition& status = found.emplace_back(topic_status(topics, topic, rules));
        status.set(MQIA_SUB_COUNT, as_count(std::ssize(subscribers)));
        status.set(MQIA_PUB_COUNT, as_count(std::ssize(publishers)));
        for (const Subscription* subscriber : subscribers) {
            found.emplace_back(status_of(*subscriber, Kind::subscriber_status))
                .set(MQCA_TOPIC_STRING, topic);
        }
        for (const auto& publisher : publishers) {
            found.push_back(status_of(*publisher));
        }
    }
    return found;
}

}  // namespace quoin::engine
