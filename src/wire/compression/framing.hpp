// The marks of a compressed segment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "wire/compression/data.hpp"
#include "wire/segment.hpp"

namespace quoin::wire {

/// The bits of SegmentHeader::compression.
namespace compressed {
inline constexpr std::uint8_t headers = 0x01;
inline constexpr std::uint8_t data = 0x02;
/// There is a CompressionHeader, as in every first segment that is compressed at all.
inline constexpr std::uint8_t described = 0x04;
}  // namespace compressed

/// Follows the clear bytes of a first segment. It is big-endian, whatever the segment's order.
struct CompressionHeader {
    /// Where the data starts, counted as if the segment had a plain header.
    std::uint16_t data_offset = 0;
    DataMethod method = DataMethod::none;

    static constexpr std::size_t size = 4;

    /// What `data_offset` counts before the headers.
    static constexpr std::size_t headers_offset(std::size_t clear_size) {
        return header_size(HeaderKind::plain) + clear_size + size;
    }

    static void layout(auto& codec, auto& self) {
        codec(self.data_offset);
        codec.unused(1);
        codec(self.method);
    }
};

/// Of a segment whose prefix has passed `segment_length`.
inline std::size_t header_size_of(ByteView segment) {
    const bool is_shared = text_of(segment).starts_with("TSHM");
    return header_size(is_shared ? HeaderKind::conversation : HeaderKind::plain);
}

/// SegmentHeader::compression lies this far before the end of any kind of header.
inline constexpr std::size_t flags_from_end = 17;

inline std::uint8_t compression_flags_in(ByteView header) {
    return std::to_integer<std::uint8_t>(header[header.size() - flags_from_end]);
}

/// Makes a header that has been copied fit its new payload.
inline void relabel(MutableByteView header, std::size_t payload_size, std::uint8_t flags) {
    const std::uint32_t length =
        in_order(static_cast<std::uint32_t>(header.size() + payload_size), ByteOrder::big);
    std::memcpy(&header[segment_prefix_size - sizeof length], &length, sizeof length);
    header[header.size() - flags_from_end] = std::byte{flags};
}

}  // namespace quoin::wire
