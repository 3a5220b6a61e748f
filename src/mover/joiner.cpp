#include "mover/joiner.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace quoin::mover {

Result<std::optional<Joiner::Whole>> Joiner::add(const wire::Segment& segment,
                                                 std::uint32_t limit) {
    wire::Reader reader = segment.reader();
    const auto header = reader.read<wire::MessageHeader>();
    const ByteView piece = reader.raw(header.piece_length);
    if (!reader.ok()) {
        return fail("a segment of a message is malformed");
    }
    if (piece_count_ == 0) {
        first_ = header;
    }
    if (header.message_length > limit) {
        return fail(fmt::format("a message has {} bytes, and {} were agreed", header.message_length,
                                limit));
    }
    const std::size_t size = bytes_.size() + piece.size();
    const bool is_last = segment.header.has(wire::flag::last);
    if (header.piece_number != piece_count_ || header.sequence_number != first_.sequence_number ||
        header.message_length != first_.message_length || size > first_.message_length ||
        is_last != (size == first_.message_length)) {
        return fail("the segments of a message do not fit together");
    }
    if (size > bytes_.capacity()) {
        // The buffer becomes the message's body, so it ends with no room to spare.
        bytes_.reserve(std::min<std::size_t>(4 * size, first_.message_length));
    }
    bytes_.insert(bytes_.end(), piece.begin(), piece.end());
    piece_count_ = is_last ? 0 : piece_count_ + 1;
    if (!is_last) {
        return std::nullopt;
    }
    return Whole{first_.sequence_number, SharedBytes{std::exchange(bytes_, {})}};
}

}  // namespace quoin::mover
