#include "wire/compression/data.hpp"

// Has zlib take its input as constant.
#define ZLIB_CONST

#include <algorithm>
#include <bit>

#include <lz4.h>
#include <lz4hc.h>
#include <zlib.h>

#include "wire/compression/run_length.hpp"

namespace quoin::wire {
namespace {

using Size = std::optional<std::size_t>;

Size copy(ByteView input, MutableByteView output) {
    if (input.size() > output.size()) {
        return std::nullopt;
    }
    copy_bytes(input, output);
    return input.size();
}

Size deflated(ByteView input, MutableByteView output, int level) {
    // To set up zlib's full 256 KiB would take longer than to compress a short message.
    const int window_bits =
        std::clamp(static_cast<int>(std::bit_width(input.size())), 10, MAX_WBITS);
    const int memory_level = std::min(window_bits - 5, 8);  // Enough to make it one block.
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(input.data()),
                    .avail_in = static_cast<uInt>(input.size()),
                    .next_out = reinterpret_cast<Bytef*>(output.data()),
                    .avail_out = static_cast<uInt>(output.size())};
    if (deflateInit2(&stream, level, Z_DEFLATED, window_bits, memory_level, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        return std::nullopt;
    }
    const bool is_whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    deflateEnd(&stream);
    return is_whole ? Size{stream.total_out} : std::nullopt;
}

Size inflated(ByteView input, MutableByteView output) {
    uLongf size = output.size();
    const int result = uncompress(reinterpret_cast<Bytef*>(output.data()), &size,
                                  reinterpret_cast<const Bytef*>(input.data()), input.size());
    // Given no room at all, it drops a byte of output and reports success.
    return result == Z_OK && !output.empty() ? Size{size} : std::nullopt;
}

int with_lz4(auto function, ByteView input, MutableByteView output, auto... level) {
    return function(reinterpret_cast<const char*>(input.data()),
                    reinterpret_cast<char*>(output.data()), static_cast<int>(input.size()),
                    static_cast<int>(output.size()), level...);
}

Size if_at_least(int least, int size) {
    return size >= least ? Size{size} : std::nullopt;
}

}  // namespace

Size compress_data(DataMethod method, ByteView input, MutableByteView output) {
    switch (method) {
        case DataMethod::run_length:
            return encode_runs(input, output);
        case DataMethod::zlib_fast:
            return deflated(input, output, Z_BEST_SPEED);
        case DataMethod::zlib_high:
            return deflated(input, output, Z_BEST_COMPRESSION);
        case DataMethod::lz4_fast:
            return if_at_least(1, with_lz4(LZ4_compress_default, input, output));
        case DataMethod::lz4_high:
            return if_at_least(1, with_lz4(LZ4_compress_HC, input, output, LZ4HC_CLEVEL_DEFAULT));
        case DataMethod::none:
            break;
    }
    return copy(input, output);
}

Size expand_data(DataMethod method, ByteView input, MutableByteView output) {
    switch (method) {
        case DataMethod::run_length:
            return decode_runs(input, output);
        case DataMethod::zlib_fast:
        case DataMethod::zlib_high:
            return inflated(input, output);
        case DataMethod::lz4_fast:
        case DataMethod::lz4_high:
            return if_at_least(0, with_lz4(LZ4_decompress_safe, input, output));
        case DataMethod::none:
            break;
    }
    return copy(input, output);
}

}  // namespace quoin::wire
