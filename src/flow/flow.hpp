// A flow, read from its file and ready to run. It serves one thread, so each instance has its own.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "flow/step.hpp"
#include "flow/web/entrance.hpp"

namespace quoin::flow {

/// A queue that the file names in full.
struct QueueUse {
    enum class Role : std::uint8_t { input, output, errors, back_end, replies, state };

    Role role;
    std::string name;
    /// Empty unless the queue is another queue manager's.
    std::string queue_manager = {};
    /// Where the file names it.
    document::Position position = {};
};

struct Subscription {
    std::string name;
    std::string topic;
};

struct Flow {
    static constexpr std::size_t most_instances = 256;
    static constexpr std::size_t largest_size_limit = 100 * 1024 * 1024;

    std::string name;
    std::size_t instances = 1;
    /// Of a message that comes in, and of one that a step makes.
    std::size_t size_limit = 16 * 1024 * 1024;
    /// A message that has been backed out this often is taken to be what ends the process.
    int backout_limit = 10;

    // Either of these two.
    std::string input_queue;
    std::optional<WebEntrance> entrance;
    /// What feeds the input queue, if a topic does.
    std::optional<Subscription> subscription;

    /// Only a flow with an entrance may do without.
    std::string error_queue;

    const Step* first = nullptr;
    const Step* on_error = nullptr;

    // What its steps have declared.
    std::vector<QueueUse> queues;
    std::vector<const Junction*> junctions;
    std::vector<const LogTarget*> logs;
    bool calls_web = false;
    /// It may well do so without any `queues`: it publishes, or its messages choose their queues.
    bool needs_queue_manager = false;

    std::vector<std::unique_ptr<Step>> steps;
};

}  // namespace quoin::flow
