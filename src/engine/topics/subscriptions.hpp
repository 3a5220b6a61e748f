// Every subscription, kept in step with the store, and the rules for making and changing one that
// MQSUB and MQSC share. After a change, the caller runs the wakeups.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/btree_map.h>

#include "engine/topics/managed_queues.hpp"
#include "engine/topics/pattern_tree.hpp"
#include "engine/topics/subscription.hpp"

namespace quoin::engine {

class Subscriptions {
public:
    /// The pattern for DEFINE SUB. It is an object in the directory, and subscribes to nothing.
    static constexpr std::string_view template_name = "SYSTEM.DEFAULT.SUB";

    /// In the order in which they were made.
    using All = absl::btree_map<std::uint64_t, SubscriptionReference>;

    Subscriptions(Core& core, const TopicObjects& objects, ManagedQueues& managed_queues)
        : core_(core), objects_(objects), managed_queues_(managed_queues) {}

    Result<void> load();

    [[nodiscard]] const All& all() const { return all_; }

    /// The number of the newest that there has been.
    [[nodiscard]] std::uint64_t last_number() const { return last_number_; }

    /// Null if there is none.
    [[nodiscard]] SubscriptionReference find(std::string_view name) const;

    /// Those whose patterns match. Valid until one is removed.
    [[nodiscard]] std::vector<Subscription*> matching(std::string_view topic);

    /// Refuses if the queue is the managed destination of a subscription.
    [[nodiscard]] Outcome<void> check_not_managed(std::string_view queue) const;

    /// The name is free. A blank DESTCORL becomes the SUBID.
    Outcome<SubscriptionReference> create(objects::Definition definition,
                                          SubscriptionManner manner);

    /// EXPIRY counts from now if it has changed.
    Outcome<void> alter(Subscription& subscription, objects::Definition definition);

    /// Has EXPIRY count from now.
    void renew(Subscription& subscription);

    void remove(Subscription& subscription);

private:
    [[nodiscard]] Outcome<void> check_topic(const Subscription& subscription) const;
    [[nodiscard]] Outcome<void> check_destination(const Subscription& subscription) const;
    [[nodiscard]] Outcome<void> check_group(const Subscription& subscription);
    SubscriptionReference add(Subscription subscription);
    void save(Subscription& subscription, store::Transaction transaction = {});
    void arrange_expiry(Subscription& subscription);

    Core& core_;
    const TopicObjects& objects_;
    ManagedQueues& managed_queues_;
    All all_;
    absl::btree_map<std::string, SubscriptionReference, std::less<>> by_name_;
    PatternTree tree_;
    std::uint64_t last_number_ = 0;
};

}  // namespace quoin::engine
