// JSON as a tree whose values know their lines, so that a fault in one can be pointed at.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::client {

struct JsonValue {
    enum class Kind : std::uint8_t { null, scalar, array, object };

    static constexpr std::size_t deepest = 32;
    static constexpr std::size_t most_values = 250'000;

    Kind kind = Kind::null;
    std::size_t line = 0;
    /// Its name in the object that holds it, or that holds its array.
    std::string key;
    /// A string, or the spelling of a number or a truth value.
    std::string text;
    std::vector<JsonValue> parts;
};

/// Reads UTF-8. An error starts with its line.
Result<JsonValue> parse_json(std::string_view text);

}  // namespace quoin::client
