#include "trust/server_name.hpp"

#include <charconv>

#include "base/letters.hpp"

namespace quoin::trust {
namespace {

constexpr std::string_view suffix = ".chl.mq.ibm.com";

}  // namespace

std::string server_name_of(std::string_view channel) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string name;
    for (const char letter : channel) {
        const auto code = static_cast<unsigned char>(letter);
        if (letter >= 'A' && letter <= 'Z') {
            name += static_cast<char>(letter - 'A' + 'a');
        } else if (letter >= '0' && letter <= '9') {
            name += letter;
        } else {
            name += {digits[code / 16], digits[code % 16], '-'};
        }
    }
    return name.append(suffix);
}

std::optional<std::string> channel_in(std::string_view server_name) {
    const std::string upper = upper_case(server_name);
    if (!upper.ends_with(upper_case(suffix))) {
        return std::nullopt;
    }
    std::string channel;
    for (std::string_view rest{upper.data(), upper.size() - suffix.size()}; !rest.empty();) {
        unsigned char code = 0;
        const bool is_escape = rest.size() > 2 && rest[2] == '-' &&
                               std::from_chars(rest.data(), &rest[2], code, 16).ptr == &rest[2];
        channel += is_escape ? static_cast<char>(code) : rest.front();
        rest.remove_prefix(is_escape ? 3 : 1);
    }
    return channel;
}

}  // namespace quoin::trust
