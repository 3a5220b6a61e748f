#include "cli/messaging/identifier.hpp"

#include <algorithm>
#include <span>

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "base/bytes.hpp"

namespace quoin::cli {

Result<void> read_identifier(std::string_view option, const std::optional<std::string>& typed,
                             MQBYTE24& field) {
    if (!typed) {
        return {};
    }
    const std::string digits = typed->substr(typed->starts_with("ID:") ? 3 : 0);
    const bool is_hex = digits.size() == 2 * sizeof field &&
                        digits.find_first_not_of("0123456789ABCDEFabcdef") == std::string::npos;
    std::string bytes = is_hex ? absl::HexStringToBytes(digits) : *typed;
    if (bytes.size() > sizeof field) {
        return fail(
            fmt::format("{} takes 48 hexadecimal digits, or a text of up to 24 bytes", option));
    }
    // A script's unset variable must not turn a match into a get of somebody else's message.
    if (bytes.find_first_not_of('\0') == std::string::npos) {
        return fail(fmt::format("{} is empty or all zeros, which means no identifier", option));
    }
    bytes.resize(sizeof field);
    std::ranges::copy(bytes, field);
    return {};
}

std::string spell_identifier(const MQBYTE24& field) {
    return to_hex(std::as_bytes(std::span{field}));
}

}  // namespace quoin::cli
