// Runs MQSC: the text of one command goes in, and what runmqsc prints for it comes out.
// `run_command` is for the engine's thread only. The rest is pure.
#pragma once

#include <string>
#include <string_view>

#include "admin/context.hpp"
#include "admin/script.hpp"
#include "base/callback.hpp"
#include "wire/administration.hpp"

namespace quoin::admin {

/// An outcome, and whole lines of text. The text never holds a secret.
using Response = wire::CommandResponse;

/// `done` runs once, before this returns or later, when all that it confirms or shows is durable.
/// The text need not outlive the call.
void run_command(const Context& context, std::string_view text, Callback<Response> done);

/// The same for a command from a script, which may have been unreadable.
void run_command(const Context& context, const Statement& command, Callback<Response> done);

/// Finds the faults that need no queue manager. With none, the text is empty.
Response check_command(const Statement& command);

/// The text with stars in place of passwords and keys, fit for a log. Its length is unchanged.
std::string without_secrets(std::string_view text);

/// A script that defines the objects of IBM's developer container. It may be run at every start:
/// it keeps their messages, and resets their attributes.
std::string_view developer_objects();

}  // namespace quoin::admin
