// Reads the text of one MQSC command. Pure.
#pragma once

#include <cstdint>
#include <string_view>

#include "admin/command.hpp"
#include "admin/mqsc/syntax_error.hpp"

namespace quoin::admin::mqsc {

/// How a display's findings are spelled. `SCRIPT(BRIEF)` and `SCRIPT(FULL)`, which are Quoin's own,
/// ask for the commands that would make them again.
enum class Form : std::uint8_t { display, brief_script, full_script };

/// A value of the right form but out of range is no syntax error: `validate` finds it. Of a command
/// that Quoin does not support, only the verb, the noun and the punctuation are checked.
Parsed<Command> parse(std::string_view text, Form* form = nullptr);

}  // namespace quoin::admin::mqsc
