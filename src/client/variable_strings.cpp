#include "client/variable_strings.hpp"

#include <algorithm>
#include <cstring>

namespace quoin::client {
namespace {

constexpr std::size_t longest = wire::VariableString::longest;

}  // namespace

Outcome<wire::VariableString> read_string(const MQCHARV& string, const void* place, Reason error) {
    const auto* text = static_cast<const char*>(place);
    const bool terminated = string.VSLength == MQVS_NULL_TERMINATED;
    if (text == nullptr) {
        return terminated || string.VSLength == 0
                   ? Outcome<wire::VariableString>{}
                   : refuse(error, "an MQCHARV has a length, but no pointer or offset");
    }
    const std::size_t length =
        terminated ? strnlen(text, longest + 1) : static_cast<std::size_t>(string.VSLength);
    if (length > longest) {
        return refuse(error, "an MQCHARV's length is negative or more than 10240");
    }
    return wire::VariableString{.text = {text, length},
                                .buffer_size = string.VSBufSize > 0 ? std::int32_t{longest} : 0};
}

Outcome<wire::VariableString> room_for_string(const MQCHARV& string, const void* place,
                                              Reason error) {
    if (string.VSBufSize < 0 || (string.VSBufSize > 0 && place == nullptr)) {
        return refuse(error, "an MQCHARV's VSBufSize is negative, or has no pointer or offset");
    }
    return wire::VariableString{.buffer_size = std::int32_t{longest}};
}

void write_string(MQCHARV& string, void* place, std::string_view text) {
    string.VSLength = static_cast<MQLONG>(text.size());
    if (place != nullptr && string.VSBufSize > 0) {
        text.remove_prefix(text.size() -
                           std::min(text.size(), static_cast<std::size_t>(string.VSBufSize)));
        std::ranges::copy(text, static_cast<char*>(place));
    }
}

}  // namespace quoin::client
