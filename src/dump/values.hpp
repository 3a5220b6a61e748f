// Reads what stands on one line of a dump, after its letter. For any thread.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "message/mqmd_fields.hpp"

namespace quoin::dump {

/// Without the blanks and tabs around it.
std::string_view trimmed(std::string_view text);

/// Takes the first word off the text.
std::string_view take_word(std::string_view& text);

/// Some of the text, in quotes and fit for an error message.
std::string excerpt(std::string_view text);

/// Digits may have blanks between them, and be followed by a column of characters in `<` and `>`.
Result<void> append_hexadecimal(std::string_view text, std::string& data);

/// In quotes, where `~` precedes a quote or itself, or else bare.
Result<void> append_string(std::string_view text, std::string& data);

/// The field that a code in any letter case names, with the kind that the code is written in.
Result<message::MqmdField> find_field(std::string_view code);

Result<void> read_field(const message::MqmdField& field, std::string_view text, MQMD& descriptor);

}  // namespace quoin::dump
