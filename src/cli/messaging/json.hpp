// A message as JSON, in the form that docs/messaging-commands.md describes. Pure.
#pragma once

#include <string>

#include "cli/messaging/content.hpp"

namespace quoin::cli {

/// One object and a line end. With `is_raw` it holds all the data, and otherwise the body.
std::string json_line(const Message& message, const Content& content, bool is_raw);

}  // namespace quoin::cli
