// Measures one row of a report. docs/measuring.md has the method.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "sizing/measuring/workload.hpp"
#include "sizing/report.hpp"

namespace quoin::sizing {

struct Point {
    /// Or the name under which a user's flow is reported.
    std::string pattern;
    Content content;
    std::size_t size;
    bool is_persistent;
    /// Only for a user's flow.
    std::optional<Workload> workload = {};
};

/// Where and how points are measured.
struct Workshop {
    /// For files that last as long as one point.
    std::filesystem::path folder;
    /// It runs, under the name `measuring_queue_manager`, and a plain MQCONN reaches it.
    pid_t queue_manager = 0;
    std::function<Result<void>(const std::string& mqsc)> command;
    std::function<bool()> is_interrupted;

    /// Of the paced load. The rest takes two thirds as long again.
    std::chrono::duration<double> length;
    /// Unset for what a user's flow asks for, or else one for each core.
    std::optional<std::size_t> instances;
};

struct Finding {
    Measurement measurement;
    /// Whether a user's flow made any output that its trial did not.
    bool has_varied = false;
};

/// Call it on the main thread. After an error, the queue manager may hold stray messages.
Result<Finding> measure(const Point& point, const Workshop& workshop);

}  // namespace quoin::sizing
