// The value of an attribute, and the rules that it must obey. Pure functions, for any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/result.hpp"
#include "objects/attribute.hpp"

namespace quoin::objects {

/// Texts have no trailing blanks, so the blank value is the empty string. The order of the
/// alternatives is stored.
using Value =
    std::variant<std::int32_t, std::string, std::vector<std::int32_t>, std::vector<std::string>>;

inline constexpr std::size_t max_list_items = 16;
/// In a namelist.
inline constexpr std::size_t max_names = 256;

/// A value from the tables, in the alternative that the attribute's type calls for.
Value value_of(const Attribute& attribute, const Literal& literal);

/// Whether `value` holds that alternative.
bool has_type_of(const Attribute& attribute, const Value& value);

/// What the attribute can take, such as `a number from 0 to 9` or `NO or YES`.
std::string allowed_values(const Attribute& attribute);

/// Whether an attribute can take this value. The error says what it can take.
Result<void> check_value(const Attribute& attribute, const Value& value);

}  // namespace quoin::objects
