// What `quoin serve` is told about a group.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "tls/session.hpp"

namespace quoin::server::group {

inline constexpr std::size_t longest_name = 48;
inline constexpr std::size_t shortest_key = 16;

/// Where a replica listens for the others.
struct Seat {
    std::string name;
    std::string host;
    std::uint16_t port = 0;

    [[nodiscard]] std::string address() const;
};

struct Launch {
    std::string name;
    /// In order of name. This replica's is among them.
    std::vector<Seat> seats;
    tls::SharedKey key{};
    std::chrono::milliseconds timeout{};

    [[nodiscard]] const Seat& seat_of(std::string_view replica) const;
    [[nodiscard]] std::vector<std::string> names() const;
};

/// Reads `a=HOST:PORT,b=HOST:PORT,c=HOST:PORT`, or IBM's `HOST(PORT)`, among which is `own_name`.
Result<std::vector<Seat>> parse_seats(std::string_view text, std::string_view own_name);

/// How an editor has saved the file makes no difference to the key.
Result<tls::SharedKey> read_key(const std::filesystem::path& file);

}  // namespace quoin::server::group
