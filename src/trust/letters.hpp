// Names in TLS settings ignore the case of ASCII letters. The MQI library cannot link Abseil.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace quoin::trust {

inline std::string upper_case(std::string_view text) {
    std::string upper{text};
    for (char& letter : upper) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return upper;
}

inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

}  // namespace quoin::trust
