// Names that a stranger has chosen, in the log.
#pragma once

#include <string>
#include <string_view>

namespace quoin::security {

/// Without its parentheses, a name cannot pass for a command that the log suggests.
inline std::string as_claimed(std::string_view name) {
    std::string text;
    for (const char letter : name) {
        if (letter == '(' || letter == ')') {
            text += letter == '(' ? "\\x28" : "\\x29";
        } else {
            text += letter;
        }
    }
    return text;
}

}  // namespace quoin::security
