// What a selector computes with.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "base/bytes.hpp"

namespace quoin::message::selector {

/// SQL's NULL, which as a condition is "unknown".
using Null = std::monostate;

/// Every whole number is widened to 64 bits, and every other to a double.
using Value = std::variant<Null, bool, std::int64_t, double, std::string, Bytes>;

}  // namespace quoin::message::selector
