// Writes messages in the text format of IBM's dmpmqmsg, which docs/moving-messages.md describes.
// For any thread.
#pragma once

#include <string>
#include <string_view>

#include <cmqc.h>

namespace quoin::dump {

// What we add to the format stands in comments, which other readers pass over.

/// Other readers take a file only if it starts with the first two of these words.
inline constexpr std::string_view own_heading = "* DMPMQMSG format, written by Quoin";
/// Follows each message. The format has no lengths, so nothing else shows that a file is cut short.
inline constexpr std::string_view end_mark = "* End";
/// Precedes a code and the bytes of a text field that its own line cannot hold.
inline constexpr std::string_view exact_mark = "* Exact ";

std::string heading(std::string_view queue_manager, std::string_view queue);

enum class DataStyle : bool { hexadecimal, text_where_printable };

void append_message(std::string& file, const MQMD& descriptor, std::string_view data,
                    DataStyle style);

}  // namespace quoin::dump
