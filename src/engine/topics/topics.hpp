// All that a queue manager knows of publish and subscribe.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/topics/cluster_topics.hpp"
#include "engine/topics/retained.hpp"
#include "engine/topics/subscriptions.hpp"

namespace quoin::engine {

/// A topic that a handle has open.
struct Publisher {
    std::string topic;
    ConnectionId connection;
    std::int64_t publication_count = 0;
    std::optional<WallTime> last_publication_at;
};

struct Topics {
    explicit Topics(Core& core)
        : objects(core.directory),
          managed_queues(core),
          subscriptions(core, objects, managed_queues),
          retained(core),
          cluster(core) {}

    TopicObjects objects;
    ManagedQueues managed_queues;
    Subscriptions subscriptions;
    Retained retained;
    ClusterTopics cluster;
    /// For their status. Some have been closed.
    std::vector<std::weak_ptr<const Publisher>> publishers;

    Result<void> load() {
        return subscriptions.load().map([this] {
            managed_queues.recover();
            retained.recover();
        });
    }
};

}  // namespace quoin::engine
