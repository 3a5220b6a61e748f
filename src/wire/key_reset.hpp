// How IBM's client announces that it changes its TLS keys.
#pragma once

#include <cstdint>

#include "wire/control.hpp"

namespace quoin::wire {

/// On a shared socket the client asks, waits until the server is ready, and says when it is done.
inline constexpr SocketAction::Kind key_reset_wanted{4};
inline constexpr SocketAction::Kind key_reset_ready{5};
inline constexpr SocketAction::Kind key_reset_done{6};

/// How many bytes the sender of an offer of terms lets pass between changes. With 0, any number.
inline std::uint32_t key_reset_count_in(Reader offer) {
    constexpr std::size_t offset = 124;
    offer.unused(offset);
    return offer.read<std::uint32_t>();
}

}  // namespace quoin::wire
