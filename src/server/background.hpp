// Runs a queue manager in a process of its own, which outlives the caller and its terminal.
#pragma once

#include <sys/types.h>

#include "base/result.hpp"
#include "server/server.hpp"

namespace quoin::server {

/// Returns once applications can connect, or with the reason why they never will. The queue manager
/// logs to its file. This forks, so call it before any thread is started.
Result<void> start_in_background(Launch launch);

/// The same, but the process is killed if the caller ends.
Result<pid_t> start_as_child(Launch launch);

}  // namespace quoin::server
