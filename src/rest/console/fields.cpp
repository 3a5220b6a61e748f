#include "rest/console/fields.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

namespace quoin::rest {

Checked<void> Fields::verdict() const {
    if (!fault_.empty()) {
        return bad_request(fault_);
    }
    if (!values_.empty()) {
        return bad_request(fmt::format("The request cannot have '{}'.", values_.begin()->first));
    }
    return {};
}

void Fields::note(std::string fault) {
    if (fault_.empty()) {
        fault_ = std::move(fault);
    }
}

void Fields::check_length(std::string_view name, std::string_view text, std::size_t most) {
    if (text.size() > most || text.find('\0') != std::string_view::npos) {
        note(fmt::format("{} takes at most {} bytes, and no NUL.", name, most));
    }
}

Bytes Fields::bytes_in(std::string_view name, const std::string& text, std::size_t most) {
    if (text.size() % 2 != 0 || text.size() > 2 * most ||
        !std::ranges::all_of(text,
                             [](unsigned char digit) { return absl::ascii_isxdigit(digit); })) {
        note(fmt::format("{} takes up to {} pairs of hexadecimal digits.", name, most));
        return {};
    }
    const std::string bytes = absl::HexStringToBytes(text);
    const ByteView view = bytes_of(bytes);
    return {view.begin(), view.end()};
}

std::int32_t Fields::number_in(std::string_view name, const std::string& text) {
    std::int32_t number = 0;
    if (!absl::SimpleAtoi(text, &number)) {
        note(fmt::format("{} takes a whole number of 32 bits.", name));
    }
    return number;
}

}  // namespace quoin::rest
