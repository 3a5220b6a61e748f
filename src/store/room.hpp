// The answer to "can another message be taken?".
#pragma once

#include <cstdint>

namespace quoin::store {

enum class Room : std::uint8_t {
    available,
    /// Work is under way that may make some. Ask again when something has changed.
    coming,
    /// That was tried, just now, and failed. The next to ask starts another attempt.
    none,
};

}  // namespace quoin::store
