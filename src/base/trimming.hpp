// For the MQI library too, which cannot link Abseil.
#pragma once

#include <algorithm>
#include <string_view>

namespace quoin {

/// Without any of `unwanted` at either end.
inline std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\n") {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(unwanted)));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

}  // namespace quoin
