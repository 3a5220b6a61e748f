#include "wire/segment.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace quoin::wire {
namespace {

/// In the order of HeaderKind.
constexpr std::array<std::string_view, 3> identifiers{"TSH ", "TSHC", "TSHM"};

std::optional<HeaderKind> read_kind(Reader& reader) {
    const auto* found = std::ranges::find(identifiers, text_of(reader.raw(4)));
    if (found == identifiers.end()) {
        return std::nullopt;
    }
    return static_cast<HeaderKind>(found - identifiers.begin());
}

void transfer_conversation(auto& codec, auto& header) {
    if (header.kind == HeaderKind::conversation) {
        codec.big_endian(header.conversation);
        codec.big_endian(header.request);
    }
}

void transfer_description(auto& codec, auto& header) {
    codec(header.type, header.flags, header.compression);
    // It is a string of bytes, which reads the same whatever the order of the rest.
    auto high = static_cast<std::uint32_t>(header.batch >> 32U);
    auto low = static_cast<std::uint32_t>(header.batch);
    codec.big_endian(high);
    codec.big_endian(low);
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(header)>>) {
        header.batch = (std::uint64_t{high} << 32U) | low;
    }
    codec(header.encoding, header.ccsid);
    codec.unused(2);
}

bool starts_tls_handshake(ByteView prefix) {
    return text_of(prefix).starts_with("\x16\x03");
}

Result<std::optional<Segment>> found(ByteView bytes) {
    if (bytes.empty()) {
        return std::nullopt;
    }
    return decode_segment(bytes).map([](Segment segment) { return std::optional{segment}; });
}

}  // namespace

Result<std::size_t> segment_length(ByteView prefix, std::size_t limit) {
    Reader reader{prefix, ByteOrder::big};
    const std::optional<HeaderKind> kind = read_kind(reader);
    if (!kind) {
        return fail(starts_tls_handshake(prefix)
                        ? "the peer began a TLS handshake, and TLS is not supported"
                        : "the bytes " + to_hex(prefix.first(segment_prefix_size)) +
                              " do not start a segment of MQ's protocol");
    }
    const std::size_t length = reader.read<std::uint32_t>();
    if (length < header_size(*kind) || length > limit) {
        return fail("a segment claims " + std::to_string(length) + " bytes, outside the range " +
                    std::to_string(header_size(*kind)) + " to " + std::to_string(limit));
    }
    return length;
}

Result<Segment> decode_segment(ByteView bytes) {
    SegmentHeader header;
    Reader start{bytes, ByteOrder::big};
    header.kind = read_kind(start).value_or(HeaderKind::plain);
    start.unused(4);
    transfer_conversation(start, header);
    start(header.order);
    if (header.order != ByteOrder::big && header.order != ByteOrder::little) {
        return fail("a segment names no known byte order");
    }
    Reader rest{start.rest(), header.order};
    transfer_description(rest, header);
    if (header.compression != 0) {
        return fail("a segment is compressed, which was not agreed");
    }
    return Segment{header, rest.rest()};
}

void encode_header(Writer& output, const SegmentHeader& header, std::size_t payload_size) {
    output.tag(identifiers.at(static_cast<std::size_t>(header.kind)));
    output.big_endian(static_cast<std::uint32_t>(header_size(header.kind) + payload_size));
    transfer_conversation(output, header);
    output(header.order);
    transfer_description(output, header);
}

Result<std::optional<Segment>> SegmentScanner::next(ByteView& input, std::size_t limit) {
    return next_bytes(input, limit).and_then(found);
}

Result<ByteView> SegmentScanner::next_bytes(ByteView& input, std::size_t limit) {
    if (std::exchange(delivered_, false)) {
        pieces_.clear();
    }
    const bool in_place = pieces_.empty() && input.size() >= segment_prefix_size;
    if (!in_place && !gather(input, segment_prefix_size)) {
        return ByteView{};
    }
    const Result<std::size_t> length = segment_length(in_place ? input : pieces_, limit);
    if (!length) {
        return failure_of(length);
    }
    if (in_place && *length <= input.size()) {
        return std::exchange(input, input.subspan(*length)).first(*length);
    }
    pieces_.reserve(*length);
    if (!gather(input, *length)) {
        return ByteView{};
    }
    delivered_ = true;
    return ByteView{pieces_};
}

bool SegmentScanner::gather(ByteView& input, std::size_t size) {
    if (pieces_.size() < size) {
        const ByteView taken = input.first(std::min(size - pieces_.size(), input.size()));
        pieces_.insert(pieces_.end(), taken.begin(), taken.end());
        input = input.subspan(taken.size());
    }
    return pieces_.size() >= size;
}

}  // namespace quoin::wire
