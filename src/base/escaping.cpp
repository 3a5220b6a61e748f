#include "base/escaping.hpp"

#include <algorithm>

#include <fmt/core.h>
#include "base/letters.hpp"

namespace quoin {
namespace {

struct Character {
    char32_t point = 0;
    /// In bytes. Zero if the text does not start with well-formed UTF-8.
    std::size_t length = 0;
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return {lead, 1};
    }
    const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || text.size() < length) {
        return {};
    }
    char32_t point = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if (starts_character(byte)) {
            return {};
        }
        point = (point << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    const bool is_valid = point >= least && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF);
    return is_valid ? Character{point, length} : Character{};
}

bool is_control(char32_t point) {
    return point < 0x20 || (point >= 0x7F && point < 0xA0) ||
           (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

}  // namespace

bool is_text(std::string_view bytes) {
    while (!bytes.empty()) {
        const auto [point, length] = first_character(bytes);
        if (point == 0) {
            return false;
        }
        bytes.remove_prefix(length);
    }
    return true;
}

std::string escaped(std::string_view bytes, Layout layout) {
    const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
    std::string text;
    while (!bytes.empty()) {
        if (const auto plain = std::ranges::find_if_not(bytes, is_plain) - bytes.begin();
            plain > 0) {
            text += bytes.substr(0, plain);
            bytes.remove_prefix(plain);
            continue;
        }
        const auto [point, length] = first_character(bytes);
        const bool is_layout = point == '\n' || point == '\t' || bytes.starts_with("\r\n");
        if (!is_control(point) || (is_layout && layout == Layout::keep_lines)) {
            text += bytes.substr(0, length);
            bytes.remove_prefix(length);
        } else {
            text += fmt::format("\\x{:02X}", static_cast<unsigned char>(bytes.front()));
            bytes.remove_prefix(1);
        }
    }
    return text;
}

}  // namespace quoin
