// Which bytes of a segment are headers, and which of those are XORed with the ones before.
// docs/compression.md says how this was established.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "wire/segment.hpp"

namespace quoin::wire {

/// A header is compared with the last of its own series.
enum class Series : std::uint8_t { none, puts, gets, pushes, transfers };

Series series_of(SegmentType type);

/// Whether it is part of a message, rather than of an answer that has none.
bool carries_message(const Segment& segment);

/// The bytes at the start of a payload that are never compressed.
std::size_t clear_size(const SegmentHeader& header);

/// Places are counted from the end of the clear bytes.
struct HeaderLayout {
    struct Stretch {
        std::size_t offset = 0;
        std::size_t size = 0;
    };

    std::size_t size = 0;
    /// What is XORed: the descriptor, and any options.
    std::array<Stretch, 2> compared;
    /// Texts or records follow the MQOD, or records follow a reply's MQPMO. If such a segment is
    /// compressed, IBM's client misses the descriptor or drops the records.
    bool has_appendix = false;
};

/// Nothing unless the segment starts a series' flow and holds all its headers. It reads only bytes
/// that are not XORed, so it serves both before and after.
std::optional<HeaderLayout> header_layout(const Segment& segment);

}  // namespace quoin::wire
