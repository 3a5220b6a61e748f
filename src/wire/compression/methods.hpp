// Which ways of compressing an end allows, and what a connection has achieved. Plain values.
#pragma once

#include <array>
#include <cstdint>

namespace quoin::wire {

/// COMPHDR and COMPMSG as an offer of terms has them: `MQCOMPRESS_` values in order of preference,
/// and then `unused`.
struct CompressionLists {
    static constexpr std::uint8_t unused = 0xFF;

    std::array<std::uint8_t, 2> header{0, unused};
    std::array<std::uint8_t, 16> message{0,      unused, unused, unused, unused, unused,
                                         unused, unused, unused, unused, unused, unused,
                                         unused, unused, unused, unused};

    friend bool operator==(const CompressionLists&, const CompressionLists&) = default;
};

/// The pairs of DISPLAY CHSTATUS, in which -1 means that there is no figure.
struct CompressionStatus {
    using Pair = std::array<std::int32_t, 2>;

    /// The method that was agreed, and the one used for the last message.
    Pair header{0, 0};
    Pair message{0, 0};
    /// The percentage saved, and the microseconds spent on a message: lately, and over longer.
    Pair rate{-1, -1};
    Pair time{-1, -1};
};

struct CompressionFigures {
    CompressionStatus status;
    std::int64_t saved_in_sending = 0;
    std::int64_t saved_in_receiving = 0;
};

}  // namespace quoin::wire
