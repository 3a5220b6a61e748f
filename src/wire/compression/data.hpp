// The methods of COMPMSG. Each piece of data is compressed alone, so nothing is kept between calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/bytes.hpp"

namespace quoin::wire {

/// With the values of `MQCOMPRESS_`.
enum class DataMethod : std::uint8_t {
    none = 0,
    run_length = 1,
    zlib_fast = 2,
    zlib_high = 4,
    lz4_fast = 16,
    lz4_high = 32,
};

// Each says how much of `output` it has filled. It gives nothing, and stops, if that is too short.

std::optional<std::size_t> compress_data(DataMethod method, ByteView input, MutableByteView output);

/// It also gives nothing if `input` is malformed.
std::optional<std::size_t> expand_data(DataMethod method, ByteView input, MutableByteView output);

}  // namespace quoin::wire
