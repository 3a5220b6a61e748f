// `quoin flow run`: the threads of some flows, from their start to the signal that stops them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "flow/flow_file.hpp"
#include "flow/running/link.hpp"

namespace quoin::flow {

struct RunSettings {
    QueueManagerChoice queue_manager;
    /// In place of each flow's own.
    std::optional<std::size_t> instances;
};

/// `flows` are some of the file's. It fails, having handled no message, if any cannot start.
/// Otherwise it returns after SIGTERM or SIGINT.
Result<void> run_flows(const FlowFile& file, std::span<const Flow* const> flows,
                       const RunSettings& settings);

}  // namespace quoin::flow
