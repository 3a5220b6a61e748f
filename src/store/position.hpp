// Places in this machine's log files. Log records never hold one, except those of a checkpoint.
#pragma once

#include <compare>
#include <cstdint>

namespace quoin::store {

/// Segments are numbered from 1, in the order of the log.
using SegmentNumber = std::uint32_t;

struct Position {
    SegmentNumber segment = 0;
    /// Counts payload alone: the headers of the sectors before it are left out.
    std::uint32_t offset = 0;

    friend auto operator<=>(const Position&, const Position&) = default;
};

/// Where one whole entry lies. An entry never spans segments.
struct Extent {
    Position start;
    std::uint32_t length = 0;

    friend bool operator==(const Extent&, const Extent&) = default;
};

}  // namespace quoin::store
