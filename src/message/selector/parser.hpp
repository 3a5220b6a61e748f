// The grammar of selectors, which docs/selectors.md gives.
#pragma once

#include <string_view>

#include "message/selector/expression.hpp"
#include "message/selector/tokens.hpp"

namespace quoin::message::selector {

/// Also refuses what no message could make sense of, such as adding to a string literal.
Parsed<Program> parse_program(std::string_view text);

}  // namespace quoin::message::selector
