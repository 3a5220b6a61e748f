#include "document/characters.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "base/letters.hpp"
#include "base/text_decoder.hpp"

namespace quoin::document {

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return {lead, 1};
    }
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) {
        return {};
    }
    char32_t point = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if (starts_character(byte)) {
            return {};
        }
        point = (point << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    constexpr std::array<char32_t, 5> least_of_length{0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = point >= 0xD800 && point < 0xE000;
    if (point < least_of_length[length] || point > 0x10FFFF || is_surrogate) {
        return {};
    }
    return {point, length};
}

Position position_in(std::string_view text, std::size_t offset) {
    Position position;
    for (const char byte : text.substr(0, offset)) {
        if (byte == '\n') {
            position = {position.line + 1, 1};
        } else if (starts_character(byte)) {
            ++position.column;
        }
    }
    return position;
}

std::string located(Position position, std::string_view cause) {
    return fmt::format("line {}, column {}: {}", position.line, position.column, cause);
}

std::string clean_text(std::string_view bytes) {
    TextDecoder decoder;
    std::string decoded = decoder.decode(bytes);
    decoded += decoder.finish();

    std::string text;
    text.reserve(decoded.size());
    const std::size_t start = decoded.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    char previous = 0;
    for (const char byte : std::string_view{decoded}.substr(start)) {
        if (byte != '\n' || previous != '\r') {
            text += byte == '\r' ? '\n' : byte;
        }
        previous = byte;
    }
    return text;
}

std::string excerpt(std::string_view text, std::size_t longest) {
    std::string shown;
    while (!text.empty() && shown.size() < longest) {
        const auto [point, length] = first_character(text);
        if (length == 0) {
            shown += replacement_character;
        } else {
            shown += point < ' ' || point == 0x7F ? " " : text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text.empty() ? shown : shown + "...";
}

}  // namespace quoin::document
