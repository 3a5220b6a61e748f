// The trigger monitor: starts a program for each message on an initiation queue. Main thread only.
#pragma once

#include <string>

#include "cli/messaging/session.hpp"

namespace quoin::cli {

/// Returns only with the reason why it could not go on, which may be that the queue manager ends.
Refusal monitor_triggers(const OpenQueue& queue, const std::string& queue_manager);

}  // namespace quoin::cli
