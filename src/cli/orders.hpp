// For IBM's programs that would listen or run channels themselves, and here ask the queue manager.
#pragma once

#include <string>
#include <string_view>

#include "cli/messaging/session.hpp"
#include "wire/administration.hpp"

namespace quoin::cli {

inline constexpr int exit_not_run = 20;

/// Each command has a connection of its own, since one that stayed would hold up `endmqm`.
Result<wire::CommandResponse> ask(const Destination& destination, const std::string& command);

/// The same, but a command that fails is an error.
Result<void> order(const Destination& destination, const std::string& command);

/// Prints any error.
int exit_code_for(std::string_view program, const Result<void>& outcome);

}  // namespace quoin::cli
