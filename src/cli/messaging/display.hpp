// A message's parts as text for people. Pure.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <cmqc.h>

#include "cli/messaging/content.hpp"
#include "message/mqmd_fields.hpp"

namespace quoin::cli {

/// The fields that are most often wanted, in plain words.
std::string details_of(const MQMD& descriptor, std::size_t length);

/// Bytes are hexadecimal, and text keeps its padding.
std::string spell_field(const message::MqmdField& field, const MQMD& descriptor);

/// Every field, under the MQI's name for it.
std::string fields_of(const MQMD& descriptor);

std::string spell_name(const message::Property& property);

/// Text is in quotes, and bytes are hexadecimal in `X'` and `'`.
std::string spell_value(const message::PropertyValue& value);

/// A line for each.
std::string list_properties(const Content& content);

/// Lines of 16 bytes: their offset, their digits in groups of four, and their characters in quotes.
/// `gap` is the number of blanks before the characters.
std::string hexadecimal_lines(std::string_view bytes, std::size_t gap);

}  // namespace quoin::cli
