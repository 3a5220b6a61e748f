// A structure's booleans as the bits of one number, from the lowest up.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace quoin::cluster {

template <typename Holder, std::size_t Count>
std::uint16_t pack_flags(const Holder& holder, const std::array<bool Holder::*, Count>& flags) {
    unsigned bits = 0;
    for (std::size_t place = 0; place < Count; ++place) {
        bits |= holder.*flags.at(place) ? 1U << place : 0U;
    }
    return static_cast<std::uint16_t>(bits);
}

template <typename Holder, std::size_t Count>
void unpack_flags(std::uint16_t bits, Holder& holder,
                  const std::array<bool Holder::*, Count>& flags) {
    for (std::size_t place = 0; place < Count; ++place) {
        holder.*flags.at(place) = (bits & (1U << place)) != 0;
    }
}

}  // namespace quoin::cluster
