// uses: security
// No address pattern upsets its reader. Cutting an address out of one leaves patterns that can be
// read, and that match everything else that it did. The input is three lines: a pattern, the
// address to cut out, and another.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/invariant.hpp"
#include "security/address_pattern.hpp"

namespace {

using quoin::security::AddressPattern;

quoin::Result<AddressPattern> take_line(std::string_view& rest) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    return AddressPattern::parse(line);
}

bool is_ip_address(const quoin::Result<AddressPattern>& address) {
    return address && address->is_single() && !address->is_host_name();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using quoin::invariant;
    std::string_view rest{reinterpret_cast<const char*>(data), size};
    const auto pattern = take_line(rest);
    const auto cut = take_line(rest);
    const auto other = take_line(rest);
    if (!pattern || !cut) {
        return 0;
    }
    invariant(pattern->crosses(*cut) == cut->crosses(*pattern), "crossing is mutual");
    if (!is_ip_address(cut) || !is_ip_address(other) || !pattern->covers(*cut)) {
        return 0;
    }
    invariant(cut->rank() <= pattern->rank(), "nothing is more specific than one address");
    bool covers_other = false;
    for (const auto& text : pattern->without(*cut)) {
        const auto piece = AddressPattern::parse(text);
        invariant(piece && !piece->covers(*cut), "a piece can be read, and leaves the address out");
        covers_other |= piece->covers(*other);
    }
    invariant(covers_other == (pattern->covers(*other) && !cut->covers(*other)),
              "the pieces match the rest");
    return 0;
}
