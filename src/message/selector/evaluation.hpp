// What a selector makes of a message, in SQL's logic of three values.
#pragma once

#include <span>

#include "message/selector/expression.hpp"

namespace quoin::message::selector {

/// `fields` has the message's value for each of the program's fields. Unknown is not true.
bool is_true(const Expression& condition, std::span<const Value> fields);

}  // namespace quoin::message::selector
