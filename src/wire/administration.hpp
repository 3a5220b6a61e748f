// The words of Quoin's administration extension, shared by both ends. The numbers travel.
#pragma once

#include <cstdint>
#include <string>

namespace quoin::wire {

enum class CommandOutcome : std::int32_t { succeeded = 0, failed = 1, syntax_error = 2 };

struct CommandResponse {
    CommandOutcome outcome = CommandOutcome::succeeded;
    /// What runmqsc prints for the command.
    std::string text;
};

enum class StopMode : std::int32_t {
    /// Refuse new connections, and stop when the last application has gone.
    quiesce = 0,
    /// Break every connection, and stop.
    immediate = 1,
    /// The same two, but clients that can reconnect are asked to. Otherwise they are asked not to.
    quiesce_and_reconnect = 2,
    immediate_and_reconnect = 3,
};

}  // namespace quoin::wire
