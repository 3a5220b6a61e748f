// The case of ASCII letters, and the characters of UTF-8. Nothing here depends on an application's
// locale, or on Abseil, which the MQI library cannot link.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace quoin {

constexpr char upper_case(char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

constexpr char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string upper_case(std::string_view text) {
    std::string upper{text};
    for (char& letter : upper) {
        letter = upper_case(letter);
    }
    return upper;
}

inline std::string lower_case(std::string_view text) {
    std::string lower{text};
    for (char& letter : lower) {
        letter = lower_case(letter);
    }
    return lower;
}

constexpr bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

inline std::size_t count_characters(std::string_view utf8) {
    return static_cast<std::size_t>(std::ranges::count_if(utf8, starts_character));
}

}  // namespace quoin
