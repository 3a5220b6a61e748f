// What may stand in the brackets of a rules table. An error is for the table's author.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "dlq/entries.hpp"

namespace quoin::dlq {

/// From `least` to 999999999.
Result<std::int32_t> number_of(const Item& item, std::int32_t least);

/// A number, or the name of one of the MQI's constants that begins with one of `prefixes`.
Result<std::int32_t> constant_of(const Item& item,
                                 std::initializer_list<std::string_view> prefixes);

/// Which of `words` it is.
Result<std::size_t> choice_of(const Item& item, std::initializer_list<std::string_view> words);

/// Of a queue or a queue manager. It may be blank.
Result<std::string> object_name_of(const Item& item);

/// For a field of this width.
Result<std::string> pattern_of(const Item& item, std::size_t width);

}  // namespace quoin::dlq
