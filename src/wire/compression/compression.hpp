// Compresses and expands the segments of one socket. The code that makes and reads them sees them
// only whole. docs/compression.md has the framing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "base/time.hpp"
#include "wire/compression/data.hpp"
#include "wire/compression/layout.hpp"
#include "wire/compression/meter.hpp"
#include "wire/compression/saved_header.hpp"
#include "wire/control.hpp"

namespace quoin::wire {

class Compression {
public:
    /// Room for one expanded segment, and for padding that was added to its compressed form.
    using Buffer = std::array<std::byte, largest_segment + 3>;
    /// For COMPTIME. Without one, nothing is timed.
    using Clock = std::function<SteadyTime()>;

    /// Null if the terms, which name the peer's product, have no compression.
    static std::unique_ptr<Compression> agreed_in(const InitialData& terms, Clock clock = {});

    Compression(const InitialData& terms, Clock clock);

    /// The `bytes` of the parts are whole segments, cut anywhere. The result must be sent, in its
    /// turn on its conversation, since later headers are told as differences from its own.
    Bytes compress(const auto& parts) {
        Bytes output;
        SegmentScanner scanner;
        for (const auto& part : parts) {
            compress_part(scanner, part.bytes, output);
        }
        return output;
    }

    /// `bytes` are one segment as it arrived. The result is those, or else lies in `buffer`. After
    /// an error the stream is beyond repair.
    Result<ByteView> expand(ByteView bytes, Buffer& buffer);

    /// Drops the saved headers of a conversation that has ended.
    void forget(std::uint32_t conversation);

    [[nodiscard]] CompressionStatus status() const;
    [[nodiscard]] CompressionFigures figures() const {
        return {status(), saved_in_sending_, saved_in_receiving_};
    }
    [[nodiscard]] std::size_t segment_limit() const { return segment_limit_; }

    /// For one that has moved to another thread.
    void use_clock(Clock clock) { clock_ = std::move(clock); }

private:
    enum class Direction : std::uint8_t { out, in };
    /// One for each stretch of a HeaderLayout.
    using Saved = std::array<SavedHeader, 2>;

    /// What a payload has become, and the segment's flags that say so.
    struct Packed {
        std::size_t size = 0;
        std::uint8_t flags = 0;
    };

    void compress_part(SegmentScanner& scanner, ByteView part, Bytes& output);
    void compress_segment(ByteView bytes, Bytes& output);
    // `output` is as long as the payload. Each gives nothing if that would not shrink.
    std::optional<Packed> pack_first(const Segment& segment, MutableByteView output);
    [[nodiscard]] std::optional<Packed> pack_later(const Segment& segment,
                                                   MutableByteView output) const;
    std::optional<std::size_t> pack_headers(const SegmentHeader& header, const HeaderLayout& layout,
                                            ByteView headers, MutableByteView output);

    Result<std::size_t> unpack(const Segment& segment, MutableByteView output);
    /// Undoes the XOR in a payload that has been expanded as far as the end of its headers.
    void restore_headers(const SegmentHeader& header, MutableByteView payload);
    [[nodiscard]] bool allows(std::uint8_t flags) const;

    Saved& saved_for(const SegmentHeader& header, Direction direction);
    [[nodiscard]] SteadyTime now() const { return clock_ ? clock_() : SteadyTime{}; }
    void measure(const Segment& whole, const Packed& packed, SteadyTime started);

    bool compresses_headers_;
    DataMethod method_;
    std::size_t segment_limit_;
    bool peer_is_quoin_;
    Clock clock_;
    std::map<std::uint32_t, std::map<std::tuple<Series, Direction>, Saved>> conversations_;
    CompressionMeter meter_;
    /// The flags of all the segments of the latest message.
    std::uint8_t last_flags_ = 0;
    std::int64_t saved_in_sending_ = 0;
    std::int64_t saved_in_receiving_ = 0;
};

/// `scanner.next`, for a socket that has a `compression` or null. The segment may lie in `buffer`.
Result<std::optional<Segment>> next_segment(SegmentScanner& scanner, ByteView& input,
                                            std::size_t limit, Compression* compression,
                                            Compression::Buffer& buffer);

}  // namespace quoin::wire
