// Reads the text of one MQSC command. Pure.
#pragma once

#include <string_view>

#include "admin/command.hpp"
#include "admin/mqsc/syntax_error.hpp"

namespace quoin::admin::mqsc {

/// A value of the right form but out of range is no syntax error: `validate` finds it. Of a command
/// that Quoin does not support, only the verb, the noun and the punctuation are checked.
Parsed<Command> parse(std::string_view text);

}  // namespace quoin::admin::mqsc
