// How a compressed segment is made whole again, within the size that was agreed.
#include <string>

#include "wire/compression/compression.hpp"
#include "wire/compression/framing.hpp"

namespace quoin::wire {
namespace {

/// The parts of a compressed payload.
struct Parts {
    ByteView clear;
    ByteView headers;
    ByteView data;
};

std::optional<Parts> parts_of(const Segment& segment, DataMethod agreed) {
    const std::uint8_t flags = segment.header.compression;
    const bool is_described = (flags & compressed::described) != 0;
    Reader reader = segment.reader();
    Parts parts{.clear = reader.raw(clear_size(segment.header))};
    reader.require(is_described == segment.header.has(flag::first));
    reader.require(is_described || (flags & compressed::headers) == 0);
    if (is_described) {
        const auto description =
            Reader{reader.raw(CompressionHeader::size), ByteOrder::big}.read<CompressionHeader>();
        const std::size_t start = CompressionHeader::headers_offset(parts.clear.size());
        reader.require(description.data_offset >= start);
        reader.require(description.method == agreed || (flags & compressed::data) == 0);
        parts.headers = reader.raw(description.data_offset - start);
    }
    parts.data = reader.rest();
    return reader.ok() ? std::optional{parts} : std::nullopt;
}

}  // namespace

Result<ByteView> Compression::expand(ByteView bytes, Buffer& buffer) {
    const SteadyTime started = now();
    const MutableByteView header = MutableByteView{buffer}.first(header_size_of(bytes));
    const ByteView payload = bytes.subspan(header.size());
    copy_bytes(bytes.first(header.size()), header);
    const std::uint8_t flags = compression_flags_in(header);
    relabel(header, 0, 0);
    Result<Segment> segment = decode_segment(header);
    if (!segment) {
        return failure_of(segment);
    }
    segment->header.compression = flags;
    segment->payload = payload;
    if (flags != 0) {
        const MutableByteView output = MutableByteView{buffer}.subspan(header.size());
        const Result<std::size_t> size = unpack(*segment, output);
        if (!size) {
            return failure_of(size);
        }
        relabel(header, *size, 0);
        segment->payload = output.first(*size);
        bytes = ByteView{buffer}.first(header.size() + *size);
        saved_in_receiving_ += std::ssize(segment->payload) - std::ssize(payload);
    }
    measure(*segment, {payload.size(), flags}, started);
    return bytes;
}

bool Compression::allows(std::uint8_t flags) const {
    const unsigned agreed = compressed::described |
                            (compresses_headers_ ? compressed::headers : 0U) |
                            (method_ != DataMethod::none ? compressed::data : 0U);
    return (flags & ~agreed) == 0;
}

Result<std::size_t> Compression::unpack(const Segment& segment, MutableByteView output) {
    const SegmentHeader& header = segment.header;
    const std::optional<Parts> parts = parts_of(segment, method_);
    if (!parts || !allows(header.compression)) {
        return fail("a segment is compressed in a way that was not agreed");
    }
    // On a shared socket IBM's client pads a segment to a multiple of four both before and after
    // compressing it. The second padding may expand into up to three more bytes.
    const std::size_t unit = header.kind == HeaderKind::conversation ? 4 : 1;
    output = output.first(segment_limit_ - header_size(header.kind) + unit - 1);

    std::size_t size = 0;
    const auto append = [&](ByteView part, std::uint8_t flag, DataMethod method) {
        const std::optional<std::size_t> added =
            expand_data((header.compression & flag) != 0 ? method : DataMethod::none, part,
                        output.subspan(size));
        size += added.value_or(0);
        return added.has_value();
    };
    if (append(parts->clear, 0, DataMethod::none) &&
        append(parts->headers, compressed::headers, DataMethod::run_length)) {
        if ((header.compression & compressed::headers) != 0) {
            restore_headers(header, output.first(size));
        }
        if (append(parts->data, compressed::data, method_)) {
            size -= size % unit;
            if (header_size(header.kind) + size <= segment_limit_) {
                return size;
            }
        }
    }
    return fail("a compressed segment is malformed, or expands to more than the " +
                std::to_string(segment_limit_) + " bytes that were agreed");
}

void Compression::restore_headers(const SegmentHeader& header, MutableByteView payload) {
    // The headers of other calls, such as MQOPEN, are only run-length encoded.
    const std::optional<HeaderLayout> layout = header_layout({header, payload});
    if (!layout) {
        return;
    }
    Saved& saved = saved_for(header, Direction::in);
    for (std::size_t index = 0; index < saved.size(); ++index) {
        const auto [offset, size] = layout->compared.at(index);
        const MutableByteView stretch = payload.subspan(clear_size(header) + offset, size);
        saved.at(index).toggle(stretch);
        saved.at(index).replace(stretch);
    }
}

Result<std::optional<Segment>> next_segment(SegmentScanner& scanner, ByteView& input,
                                            std::size_t limit, Compression* compression,
                                            Compression::Buffer& buffer) {
    if (compression == nullptr) {
        return scanner.next(input, limit);
    }
    return scanner.next_bytes(input, limit)
        .and_then([&](ByteView bytes) -> Result<std::optional<Segment>> {
            if (bytes.empty()) {
                return std::nullopt;
            }
            return compression->expand(bytes, buffer)
                .and_then(decode_segment)
                .map([](const Segment& segment) { return std::optional{segment}; });
        });
}

}  // namespace quoin::wire
