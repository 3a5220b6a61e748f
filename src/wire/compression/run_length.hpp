// Run-length encoding, for headers and for COMPMSG(RLE). A run is three bytes: the escape, the byte
// and a count. A literal escape is doubled, and so never forms a run.
#pragma once

#include <cstddef>
#include <optional>

#include "base/bytes.hpp"

namespace quoin::wire {

/// The one that IBM's client uses. Neither ASCII text nor the XOR of two such texts holds it.
inline constexpr std::byte run_escape{0xAB};

/// Says how much of `output` it has filled, or nothing if that is too short.
std::optional<std::size_t> encode_runs(ByteView input, MutableByteView output);

/// The same, and also nothing if `input` ends within a run.
std::optional<std::size_t> decode_runs(ByteView input, MutableByteView output);

}  // namespace quoin::wire
