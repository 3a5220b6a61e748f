// uses: wire
// For header compression and the framing: no stream expands past the agreed size, and any series of
// segments comes back from compression unchanged, and is never longer for it.
#include <array>
#include <cstdint>

#include <cmqxc.h>

#include "base/invariant.hpp"
#include "wire/compression/compression.hpp"
#include "wire/compression/framing.hpp"
#include "wire/pushing.hpp"
#include "wire/splitting.hpp"

namespace quoin::wire {
namespace {

template <typename T>
T pick(Reader& input, std::initializer_list<T> choices) {
    return choices.begin()[input.read<std::uint8_t>() % choices.size()];
}

ByteView draw_bytes(Reader& input, std::size_t most) {
    const std::size_t size = input.read<std::uint16_t>() % (most + 1);
    return input.raw(std::min(size, input.rest().size()));
}

Bytes draw_segment(Reader& input) {
    const SegmentHeader header{
        .kind = pick(input, {HeaderKind::plain, HeaderKind::conversation}),
        .conversation = pick(input, {1U, 2U}),
        .type = pick(
            input, {SegmentType::put, SegmentType::put_one, SegmentType::open,
                    reply_to(SegmentType::get), SegmentType::pushed_message, SegmentType::message}),
        .flags = pick<std::uint8_t>(input, {flag::whole, flag::last})};
    const MessageDescriptor descriptor{.version = pick(input, {1, 2})};
    const ByteView data = draw_bytes(input, 2000);
    Outgoing outgoing;
    outgoing.restart(pick(input, {ByteOrder::big, ByteOrder::little}), largest_segment);
    if (header.type == SegmentType::pushed_message) {
        outgoing.add_pushed(header, {}, PushedFields{.get = {descriptor}}, {}, data);
    } else if (header.type == SegmentType::put_one) {
        outgoing.add_call(header, {}, PutOneCall{.put = {descriptor}}, data);
    } else if (header.type == SegmentType::put) {
        outgoing.add_call(header, {}, PutCall{descriptor}, data);
    } else {
        outgoing.add_call(header, {}, GetCall{descriptor}, data);
    }
    Bytes segment;
    for (const Outgoing::Part& part : outgoing.parts()) {
        segment.insert(segment.end(), part.bytes.begin(), part.bytes.end());
    }
    return segment;
}

void overwrite(Reader& input, MutableByteView segment) {
    const MutableByteView payload = segment.subspan(header_size_of(segment));
    const MutableByteView rest =
        payload.subspan(input.read<std::uint16_t>() % (payload.size() + 1));
    copy_bytes(draw_bytes(input, rest.size()), rest);
}

void check(Reader& input) {
    InitialData terms{.segment_limit = smallest_segment_limit,
                      .product = pick(input, {this_product, compatible_product})};
    terms.header_compression.front() =
        pick<std::uint8_t>(input, {MQCOMPRESS_SYSTEM, MQCOMPRESS_NONE});
    terms.message_compression.front() = pick<std::uint8_t>(
        input, {MQCOMPRESS_NONE, MQCOMPRESS_RLE, MQCOMPRESS_ZLIBFAST, MQCOMPRESS_LZ4FAST});
    Compression sender{terms, {}};
    Compression receiver{terms, {}};
    Compression misled{terms, {}};
    Compression::Buffer buffer;
    while (!input.at_end()) {
        Bytes whole = draw_segment(input);
        overwrite(input, whole);
        Bytes sent = sender.compress(std::array{Outgoing::Part{whole}});
        invariant(sent.size() <= whole.size(), "a segment does not grow");
        invariant(std::ranges::equal(receiver.expand(sent, buffer).value(), whole),
                  "what was compressed expands to the same");

        overwrite(input, sent);
        const MutableByteView header = MutableByteView{sent}.first(header_size_of(sent));
        relabel(header, sent.size() - header.size(),
                compression_flags_in(header) ^ pick<std::uint8_t>(input, {0, 1, 2, 4, 8}));
        invariant(misled.expand(sent, buffer).value_or(ByteView{}).size() <= terms.segment_limit,
                  "a segment stays within the agreed size");
    }
}

}  // namespace
}  // namespace quoin::wire

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    quoin::wire::Reader input{std::as_bytes(std::span{data, size}), quoin::wire::native_order};
    quoin::wire::check(input);
    return 0;
}
