// The two ways in which a channel's definition names places on a network. No name is looked up.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin {

struct Endpoint {
    std::string host;
    std::uint16_t port = 0;

    /// `host(port)`.
    [[nodiscard]] std::string text() const;

    friend bool operator==(const Endpoint&, const Endpoint&) = default;
};

/// Reads a CONNAME: `host(port),host(port)`. A missing port is 1414.
Result<std::vector<Endpoint>> parse_endpoints(std::string_view text);

/// Where a connection may start from.
struct Outset {
    /// Blank for any of this machine's addresses.
    std::string host;
    /// Both are 0 for any port.
    std::uint16_t lowest_port = 0;
    std::uint16_t highest_port = 0;

    friend bool operator==(const Outset&, const Outset&) = default;
};

/// Reads a LOCLADDR: a list of `host`, `host(port)` or `host(lowest,highest)`, in which a host may
/// be left out. A blank one gives an empty list.
Result<std::vector<Outset>> parse_outsets(std::string_view text);

}  // namespace quoin
