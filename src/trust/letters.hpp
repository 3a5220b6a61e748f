// Names in TLS settings ignore the case of ASCII letters. The MQI library cannot link Abseil.
#pragma once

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

}  // namespace quoin::trust
