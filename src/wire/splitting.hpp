// A call or reply that is larger than a segment: cutting it up, and joining it again.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "wire/codec.hpp"
#include "wire/segment.hpp"

namespace quoin::wire {

/// Starts every MQI call and reply.
struct CallHeader {
    /// About the size of the whole call. Peers differ, so it is only ever a hint.
    std::uint32_t length = 0;
    std::int32_t completion = MQCC_OK;
    Reason reason = Reason::none;
    std::int32_t handle = 0;

    static constexpr std::size_t size = 16;

    static void layout(auto& codec, auto& self) {
        codec.big_endian(self.length);
        codec(self.completion, self.reason, self.handle);
    }
};

/// Starts every segment of a pushed message.
struct PushHeader {
    std::int32_t version = 1;
    std::int32_t handle = 0;
    /// Messages are counted from 1, on their handle and on their conversation.
    std::uint32_t number_on_handle = 0;
    std::uint32_t number = 0;
    /// Of the data in this segment, which ends it but for any padding.
    std::uint32_t data_length = 0;
    std::uint16_t segment = 0;
    std::uint16_t selection = 0;

    static constexpr std::size_t size = 24;

    static void layout(auto& codec, auto& self) {
        codec(self.version, self.handle, self.number_on_handle, self.number, self.data_length,
              self.segment, self.selection);
    }
};

/// Lays out flows for one gathered write. Headers and fields are written to its own buffer, which
/// it keeps between uses. Message data is not copied: it stays where the caller has it.
class Outgoing {
public:
    struct Part {
        ByteView bytes;
        /// Whether the bytes are the caller's data.
        bool is_data = false;
    };

    /// Forgets the last write. The flows of the next have this byte order and largest segment.
    void restart(ByteOrder order, std::size_t segment_limit);

    /// A flow of the channel's own, which fits in a segment.
    void add_flow(const SegmentHeader& header, const auto& fields) {
        fields_.restart(order_);
        fields_(fields);
        add_segments(header, {}, {});
    }

    /// A call or a reply, in as many segments as it needs. It fills in `call.length`.
    void add_call(const SegmentHeader& header, CallHeader call, const auto& fields,
                  ByteView data = {}) {
        fields_.restart(order_);
        fields_(fields);
        add_segments(header, call, data);
    }

    /// A pushed message, whose data is `prefix`, which is copied, and then `data`.
    void add_pushed(const SegmentHeader& header, const PushHeader& start, const auto& fields,
                    ByteView prefix, ByteView data) {
        fields_.restart(order_);
        fields_(fields);
        add_pushed_segments(header, start, prefix, data);
    }

    /// What to send, in order. Valid until the next change.
    std::span<const Part> parts();

private:
    /// Data that goes out after the first `offset` bytes of `framing_`.
    struct Insertion {
        std::size_t offset;
        ByteView data;
    };

    void add_segments(SegmentHeader header, std::optional<CallHeader> call, ByteView data);
    void add_pushed_segments(SegmentHeader header, PushHeader start, ByteView prefix,
                             ByteView data);
    /// Adds `size` bytes: first from `copied`, and then from `borrowed`.
    void add_payload(ByteView& copied, ByteView& borrowed, std::size_t size);

    ByteOrder order_ = native_order;
    std::size_t segment_limit_ = largest_segment;
    Writer fields_;
    Writer framing_;
    std::vector<Insertion> insertions_;
    std::vector<Part> parts_;
};

/// Joins the payloads of one call. Its memory follows what has arrived, not what was announced.
class Reassembly {
public:
    [[nodiscard]] bool is_active() const { return active_; }

    /// No less than the memory that it has touched.
    [[nodiscard]] std::size_t footprint() const {
        return std::min(bytes_.capacity(), 2 * bytes_.size());
    }

    /// Adds a payload, if its footprint can stay within `limit`. If not, it keeps only the first
    /// payload, which has the fields that a refusal needs, and ignores the rest of the call.
    void add(ByteView payload, std::size_t limit);

    /// Treats the call in hand as too long.
    void drop_data();

    /// Ends the call and hands over what was kept.
    SharedBytes finish();

    /// Whether the call in hand has lost its data.
    [[nodiscard]] bool has_overflowed() const { return overflowed_; }

private:
    Bytes bytes_;
    std::size_t first_size_ = 0;
    bool active_ = false;
    bool overflowed_ = false;
};

}  // namespace quoin::wire
