// How a segment is compressed.
#include "wire/compression/compression.hpp"
#include "wire/compression/framing.hpp"
#include "wire/compression/run_length.hpp"

namespace quoin::wire {
namespace {

/// Into the front of `output`, if that saves more than `overhead`.
std::optional<std::size_t> shrink(DataMethod method, ByteView data, MutableByteView output,
                                  std::size_t overhead) {
    if (method == DataMethod::none || data.size() <= overhead + 1) {
        return std::nullopt;
    }
    return compress_data(method, data, output.first(data.size() - overhead - 1));
}

}  // namespace

void Compression::compress_part(SegmentScanner& scanner, ByteView part, Bytes& output) {
    while (!part.empty()) {
        if (const ByteView bytes = scanner.next_bytes(part, largest_segment).value();
            !bytes.empty()) {
            compress_segment(bytes, output);
        }
    }
}

void Compression::compress_segment(ByteView bytes, Bytes& output) {
    const SteadyTime started = now();
    const Segment segment = decode_segment(bytes).value();
    const std::size_t start = output.size();
    output.insert(output.end(), bytes.begin(), bytes.end());
    const auto header = MutableByteView{output}.subspan(start, header_size(segment.header.kind));
    const auto payload = MutableByteView{output}.last(segment.payload.size());

    const std::optional<Packed> packed = segment.header.has(flag::first)
                                             ? pack_first(segment, payload)
                                             : pack_later(segment, payload);
    if (packed) {
        // It is not padded even on a shared socket: IBM's client would expand the padding too.
        relabel(header, packed->size, packed->flags);
        output.resize(start + header.size() + packed->size);
        saved_in_sending_ += static_cast<std::int64_t>(payload.size() - packed->size);
    } else {
        copy_bytes(segment.payload, payload);
    }
    measure(segment, packed.value_or(Packed{payload.size()}), started);
}

std::optional<Compression::Packed> Compression::pack_first(const Segment& segment,
                                                           MutableByteView output) {
    const std::optional<HeaderLayout> layout = header_layout(segment);
    const std::size_t clear = clear_size(segment.header);
    if (!layout || (layout->has_appendix && !peer_is_quoin_)) {
        return std::nullopt;
    }
    const ByteView headers = segment.payload.subspan(clear, layout->size);
    const ByteView data = segment.payload.subspan(clear + layout->size);
    const MutableByteView body = output.subspan(clear + CompressionHeader::size);
    const DataMethod method = carries_message(segment) ? method_ : DataMethod::none;

    const std::optional<std::size_t> headers_size =
        compresses_headers_ ? pack_headers(segment.header, *layout, headers, body) : headers.size();
    if (!headers_size || *headers_size > body.size()) {
        return std::nullopt;
    }
    const std::optional<std::size_t> data_size =
        shrink(method, data, body.subspan(*headers_size),
               compresses_headers_ ? 0 : CompressionHeader::size);
    if (!compresses_headers_) {
        if (!data_size) {
            return std::nullopt;
        }
        copy_bytes(headers, body);
    } else if (!data_size) {
        copy_bytes(data, body.subspan(*headers_size));
    }

    Writer description{ByteOrder::big};
    description(CompressionHeader{
        static_cast<std::uint16_t>(CompressionHeader::headers_offset(clear) + *headers_size),
        method_});
    copy_bytes(description.view(), output.subspan(clear));
    return Packed{
        .size = clear + CompressionHeader::size + *headers_size + data_size.value_or(data.size()),
        .flags = static_cast<std::uint8_t>(compressed::described |
                                           (compresses_headers_ ? compressed::headers : 0) |
                                           (data_size ? compressed::data : 0))};
}

std::optional<Compression::Packed> Compression::pack_later(const Segment& segment,
                                                           MutableByteView output) const {
    if (!carries_message(segment)) {
        return std::nullopt;
    }
    const std::size_t clear = clear_size(segment.header);
    const std::optional<std::size_t> size =
        shrink(method_, segment.payload.subspan(clear), output.subspan(clear), 0);
    return size ? std::optional{Packed{clear + *size, compressed::data}} : std::nullopt;
}

std::optional<std::size_t> Compression::pack_headers(const SegmentHeader& header,
                                                     const HeaderLayout& layout, ByteView headers,
                                                     MutableByteView output) {
    Saved& saved = saved_for(header, Direction::out);
    Bytes difference(headers.begin(), headers.end());
    for (std::size_t index = 0; index < saved.size(); ++index) {
        const auto [offset, size] = layout.compared.at(index);
        saved.at(index).toggle(MutableByteView{difference}.subspan(offset, size));
    }
    const std::optional<std::size_t> packed_size =
        encode_runs(difference, output.first(headers.size() - CompressionHeader::size - 1));
    // The peer saves only headers that come compressed.
    for (std::size_t index = 0; packed_size && index < saved.size(); ++index) {
        const auto [offset, size] = layout.compared.at(index);
        saved.at(index).replace(headers.subspan(offset, size));
    }
    return packed_size;
}

}  // namespace quoin::wire
