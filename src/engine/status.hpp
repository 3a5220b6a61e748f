// What queues and connections are doing, as plain values for the status displays and for metrics.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/xa.hpp"
#include "engine/activity.hpp"
#include "engine/requests.hpp"

namespace quoin::engine {

struct Core;

struct QueueStatus {
    QueueName name;
    std::int32_t depth = 0;
    std::int32_t input_count = 0;
    std::int32_t output_count = 0;
    std::int64_t uncommitted = 0;
    /// Of the oldest message that a get could take: zero if there is none, and empty if unknown.
    std::optional<std::chrono::seconds> oldest_age;
    QueueActivity activity;
};

struct HandleStatus {
    /// Each destination of a distribution list has the list's.
    HandleId id{};
    /// An MQOT_ constant.
    std::int32_t object_type = MQOT_Q;
    /// As it was opened. A topic has none.
    std::string name;
    /// The local queue that it leads to, if any.
    QueueName target;
    OpenOptions options;
    bool is_exclusive = false;

    std::string topic;
    // For a subscription.
    std::string subscription_name;
    std::string subscription_id;
    QueueName destination;
    QueueManagerName destination_manager;
};

struct ConnectionStatus {
    ConnectionId id;
    UserName user;
    ApplicationName application;
    /// Set while it has a unit of work.
    std::optional<WallTime> work_began;
    /// Set while that belongs to a global transaction.
    std::optional<BranchRecord> branch;
    std::vector<HandleStatus> handles;
};

struct StoreStatus {
    /// Committed or not.
    std::int64_t messages = 0;
    /// The bytes of the log that persistent messages still need.
    std::int64_t live_bytes = 0;
    /// Whether puts are being refused for want of disk.
    bool is_full = false;
    bool is_checkpointing = false;
    bool is_compacting = false;
};

/// A view of a queue manager, which outlives it.
class Monitor {
public:
    explicit Monitor(Core& core) : core_(core) {}

    /// The local queues that have this name, or this generic one, in order of name.
    [[nodiscard]] std::vector<QueueStatus> queues(std::string_view pattern) const;

    /// Only its descriptor tells the age of a message from before the start. This reads those that
    /// `queues` would need, and then runs `done`, which may be at once.
    void learn_ages(std::string_view pattern, Job done) const;

    /// The messages with this CorrelId that a get could take. It stops counting at `most`.
    [[nodiscard]] std::int32_t count_available(std::string_view queue,
                                               const CorrelationId& correlation_id,
                                               std::int32_t most) const;

    [[nodiscard]] Totals totals() const;
    [[nodiscard]] StoreStatus store() const;

private:
    Core& core_;
};

}  // namespace quoin::engine
