// What compressing and expanding share: the terms, the saved headers and the figures.
#include "wire/compression/compression.hpp"

#include <utility>

#include <cmqxc.h>

#include "wire/compression/framing.hpp"

namespace quoin::wire {

std::unique_ptr<Compression> Compression::agreed_in(const InitialData& terms, Clock clock) {
    if (terms.header_compression.front() == MQCOMPRESS_NONE &&
        terms.message_compression.front() == MQCOMPRESS_NONE) {
        return nullptr;
    }
    return std::make_unique<Compression>(terms, std::move(clock));
}

Compression::Compression(const InitialData& terms, Clock clock)
    : compresses_headers_(terms.header_compression.front() == MQCOMPRESS_SYSTEM),
      method_(DataMethod{terms.message_compression.front()}),
      segment_limit_(std::min(terms.segment_limit, largest_segment)),
      peer_is_quoin_(is_quoin(terms.product)),
      clock_(std::move(clock)) {}

void Compression::forget(std::uint32_t conversation) {
    conversations_.erase(conversation);
}

Compression::Saved& Compression::saved_for(const SegmentHeader& header, Direction direction) {
    // IBM's client compares a call with the last reply. A call is far more like the last call,
    // which has none of the context that the queue manager fills in.
    const Direction kept = peer_is_quoin_ ? direction : Direction::out;
    return conversations_[header.conversation][{series_of(header.type), kept}];
}

void Compression::measure(const Segment& whole, const Packed& packed, SteadyTime started) {
    if (!carries_message(whole)) {
        return;
    }
    const SegmentHeader& header = whole.header;
    const std::size_t framing = header_size(header.kind);
    meter_.add_segment(framing + whole.payload.size(), framing + packed.size, now() - started);
    last_flags_ = header.has(flag::first) ? packed.flags : last_flags_ | packed.flags;
    if (header.has(flag::last)) {
        meter_.finish_message();
    }
}

CompressionStatus Compression::status() const {
    const auto agreed_and_used = [&](std::int32_t method, std::uint8_t flag) {
        return CompressionStatus::Pair{method,
                                       (last_flags_ & flag) != 0 ? method : MQCOMPRESS_NONE};
    };
    CompressionStatus status{
        .header = agreed_and_used(compresses_headers_ ? MQCOMPRESS_SYSTEM : MQCOMPRESS_NONE,
                                  compressed::headers),
        .message = agreed_and_used(static_cast<std::int32_t>(method_), compressed::data)};
    meter_.report(status);
    return status;
}

}  // namespace quoin::wire
