// What a run of `quoin bench` is to do. Pure.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "cli/messaging/session.hpp"

namespace quoin::cli::bench {

struct Workload {
    Destination destination;
    /// The model queue that the run's own queues are made from.
    std::string model;
    /// There are as many responders.
    std::size_t requesters = 0;
    std::size_t size = 0;
    bool is_persistent = false;
    bool is_chained = false;
    std::chrono::seconds warm_up{};
    std::chrono::seconds duration{};
    /// How long a reply may take.
    std::chrono::seconds patience{};
};

}  // namespace quoin::cli::bench
