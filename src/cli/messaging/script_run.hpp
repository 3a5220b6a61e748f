// What `runmqsc` and `quoin mqsc` share: one run of MQSC, with its echo, summary and exit code.
// Main thread only.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/messaging/session.hpp"

namespace quoin::cli {

inline constexpr int mqsc_some_failed = 10;
inline constexpr int mqsc_not_run = 20;

struct ScriptRun {
    /// How the tool was called, for its own errors.
    std::string_view program;
    Destination destination;
    /// The files are run first. With neither files nor commands, standard input is.
    std::vector<std::string> files;
    std::vector<std::string> commands;
    bool check_only = false;
    bool no_echo = false;
    /// Leaves out the echo, the heading and the summary.
    bool responses_only = false;
};

/// Returns the exit code.
int run_scripts(const ScriptRun& run);

}  // namespace quoin::cli
