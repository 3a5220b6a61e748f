// What the readers and writers of this folder need to know about UTF-8. For any thread.
#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <string_view>

namespace quoin::document {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

/// Both count from 1.
struct Position {
    int line = 1;
    int column = 1;

    friend auto operator<=>(const Position&, const Position&) = default;
};

struct Character {
    char32_t point = 0;
    /// In bytes. 0 if they are not UTF-8.
    std::size_t length = 0;
};

/// The text must not be empty.
Character first_character(std::string_view text);

/// Of the byte at this offset. Columns count characters.
Position position_in(std::string_view text, std::size_t offset);

/// `line 3, column 7: cause`.
std::string located(Position position, std::string_view cause);

/// In UTF-8, also if it was UTF-16, without a byte order mark, and with LF at the ends of lines.
std::string clean_text(std::string_view bytes);

/// Somebody else's text, made fit for an error: one line of UTF-8, cut short if it is long.
std::string excerpt(std::string_view text, std::size_t longest = 60);

}  // namespace quoin::document
