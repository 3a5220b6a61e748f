// The queues that the queue manager makes for subscriptions. One outlasts its subscription for as
// long as an application has it open, or a unit of work has messages on it.
#pragma once

#include <string_view>

#include <absl/container/btree_set.h>

#include "engine/core.hpp"
#include "engine/topics/topic_objects.hpp"

namespace quoin::engine {

class ManagedQueues {
public:
    static constexpr std::string_view name_prefix = "SYSTEM.MANAGED.";

    explicit ManagedQueues(Core& core) : core_(core) {}

    /// Deletes the queues that a crash left without a subscription.
    void recover();

    /// A durable one is marked in the store as unclaimed, until `claim` is committed.
    Outcome<QueueReference> make(const TopicRules& rules, bool is_durable,
                                 store::Transaction& claim);

    /// Its subscription ends with `removal`. Once that is committed, call `collect`.
    void abandon(const Queue& queue, store::Transaction& removal);

    /// Deletes the queue if it is abandoned and nothing uses it.
    void collect(const QueueName& name);

private:
    Core& core_;
    absl::btree_set<QueueName> abandoned_;
};

}  // namespace quoin::engine
