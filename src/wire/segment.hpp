// Segments: the frames into which a channel's byte stream is cut. docs/protocol.md has the layouts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <cmqc.h>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "wire/codec.hpp"

namespace quoin::wire {

/// The bounds within which two ends agree on their largest segment. The fixed part of every call
/// fits in the smallest.
inline constexpr std::uint32_t smallest_segment_limit = 4096;
inline constexpr std::uint32_t largest_segment = 32748;

inline constexpr std::uint32_t largest_message = 100 * 1024 * 1024;
/// Between Quoin and its own library, for a message that the queue manager splits or joins.
inline constexpr std::uint32_t largest_segmented_message = 1024 * 1024 * 1024;

/// The identifier and the length: enough to know where a segment ends.
inline constexpr std::size_t segment_prefix_size = 8;

enum class HeaderKind : std::uint8_t {
    plain,         ///< `TSH `: on a socket that is not shared
    control,       ///< `TSHC`: about a shared socket as a whole
    conversation,  ///< `TSHM`: of one conversation on a shared socket
};

constexpr std::size_t header_size(HeaderKind kind) {
    return kind == HeaderKind::conversation ? 36 : 28;
}

enum class SegmentType : std::uint8_t {
    initial_data = 0x01,
    resynchronise = 0x02,
    reset = 0x03,
    message = 0x04,
    status = 0x05,
    ping = 0x07,
    user_data = 0x08,
    heartbeat = 0x09,
    credentials = 0x0A,
    socket_action = 0x0C,
    pushed_message = 0x0D,
    request_messages = 0x0E,
    notification = 0x0F,

    connect = 0x81,
    disconnect = 0x82,
    open = 0x83,
    close = 0x84,
    get = 0x85,
    put = 0x86,
    put_one = 0x87,
    set = 0x88,
    inquire = 0x89,
    commit = 0x8A,
    back_out = 0x8B,
    private_call = 0x8C,
    statistics = 0x8D,
    subscribe = 0x8E,
    subscription_request = 0x8F,

    xa_start = 0xA1,
    xa_end = 0xA2,
    xa_open = 0xA3,
    xa_close = 0xA4,
    xa_prepare = 0xA5,
    xa_commit = 0xA6,
    xa_rollback = 0xA7,
    xa_forget = 0xA8,
    xa_recover = 0xA9,
    xa_complete = 0xAA,

    // Quoin's extensions.
    administration = 0xC1,
    begin = 0xC2,
    check_consumer = 0xC3,
    read_ahead = 0xC4,
    explanation = 0xE1,
    share_memory = 0xE2,
};

constexpr SegmentType reply_to(SegmentType call) {
    return static_cast<SegmentType>(static_cast<unsigned>(call) + 0x10U);
}

namespace flag {
inline constexpr std::uint8_t confirm = 0x01;
inline constexpr std::uint8_t error = 0x02;
inline constexpr std::uint8_t close_requested = 0x04;
inline constexpr std::uint8_t close_channel = 0x08;
inline constexpr std::uint8_t first = 0x10;
inline constexpr std::uint8_t last = 0x20;
inline constexpr std::uint8_t accepted = 0x40;
/// Quoin's extension: another call follows at once, and is to be skipped if this one fails.
inline constexpr std::uint8_t chained = 0x80;
inline constexpr std::uint8_t whole = first | last;
}  // namespace flag

struct SegmentHeader {
    HeaderKind kind = HeaderKind::plain;
    /// Only a conversation's header carries these two.
    std::uint32_t conversation = 1;
    std::uint32_t request = 0;
    /// Of the rest of the segment. Peers do not keep `encoding` in step with it.
    ByteOrder order = native_order;
    SegmentType type{};
    std::uint8_t flags = flag::whole;
    /// Flags that say how the segment is compressed.
    std::uint8_t compression = 0;
    /// Only message channels have batches.
    std::uint64_t batch = 0;
    std::int32_t encoding = MQENC_NATIVE;
    std::uint16_t ccsid = 1208;

    [[nodiscard]] bool has(std::uint8_t wanted) const { return (flags & wanted) != 0; }

    friend bool operator==(const SegmentHeader&, const SegmentHeader&) = default;
};

struct Segment {
    SegmentHeader header;
    /// With any padding.
    ByteView payload;

    [[nodiscard]] Reader reader() const { return {payload, header.order}; }
};

/// The whole length of the segment that starts with `prefix`, if that is a segment's start and the
/// length is within `limit`.
Result<std::size_t> segment_length(ByteView prefix, std::size_t limit);

/// `bytes` start with a whole header, whose prefix has passed `segment_length`. The payload is
/// whatever follows it in `bytes`.
Result<Segment> decode_segment(ByteView bytes);

/// The writer has the header's byte order.
void encode_header(Writer& output, const SegmentHeader& header, std::size_t payload_size);

/// Finds the segments in a stream that arrives cut anywhere. It copies only a segment that spans
/// two reads, so it holds at most one.
class SegmentScanner {
public:
    /// Takes the next segment from the front of `input`, or else all of `input`. The segment is
    /// valid until the next call. After an error the stream is beyond repair.
    Result<std::optional<Segment>> next(ByteView& input, std::size_t limit);

    /// The same, undecoded, for a stream whose segments may be compressed. Empty if there is none.
    Result<ByteView> next_bytes(ByteView& input, std::size_t limit);

    [[nodiscard]] bool is_within_segment() const { return !pieces_.empty() && !delivered_; }

private:
    /// Whether `pieces_` now has at least `size` bytes.
    bool gather(ByteView& input, std::size_t size);

    Bytes pieces_;
    bool delivered_ = false;
};

}  // namespace quoin::wire
