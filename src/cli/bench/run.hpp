// One run of the round-trip workload, with a thread for each requester and responder. Main thread
// only.
#pragma once

#include <chrono>
#include <string>

#include "cli/bench/latencies.hpp"
#include "cli/bench/workload.hpp"

namespace quoin::cli::bench {

struct Measurement {
    Latencies latencies;
    /// From the end of the warm-up until the last reply.
    std::chrono::duration<double> elapsed{};
};

/// Any failure ends the whole run, and so does an interruption. By the time that it returns, all
/// its connections have ended, and their units of work with them.
Result<Measurement> measure(const Workload& workload, const std::string& request_queue,
                            const std::string& reply_queue);

}  // namespace quoin::cli::bench
