// uses: wire
// For header compression and the framing: no stream expands past the agreed size, and any series of
// segments comes back from compression unchanged, and is never longer for it.
#include <fuzzer/FuzzedDataProvider.h>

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

/// A well-formed flow, with some of its payload overwritten.
Bytes draw_segment(FuzzedDataProvider& input) {
    const SegmentHeader header{
        .kind = input.PickValueInArray({HeaderKind::plain, HeaderKind::conversation}),
        .conversation = input.ConsumeIntegralInRange(1U, 2U),
        .type = input.PickValueInArray({SegmentType::put, SegmentType::put_one, SegmentType::open,
                                        reply_to(SegmentType::get), SegmentType::pushed_message,
                                        SegmentType::message}),
        .flags = input.PickValueInArray<std::uint8_t>({flag::whole, flag::last})};
    const MessageDescriptor descriptor{.version = input.ConsumeIntegralInRange(1, 2)};
    const std::string text = input.ConsumeRandomLengthString(2000);
    Outgoing outgoing;
    outgoing.restart(input.ConsumeBool() ? ByteOrder::big : ByteOrder::little, largest_segment);
    if (header.type == SegmentType::pushed_message) {
        outgoing.add_pushed(header, {}, PushedFields{.get = {descriptor}}, {}, bytes_of(text));
    } else if (header.type == SegmentType::put_one) {
        outgoing.add_call(header, {}, PutOneCall{.put = {descriptor}}, bytes_of(text));
    } else if (header.type == SegmentType::put) {
        outgoing.add_call(header, {}, PutCall{descriptor}, bytes_of(text));
    } else {
        outgoing.add_call(header, {}, GetCall{descriptor}, bytes_of(text));
    }
    Bytes segment;
    for (const Outgoing::Part& part : outgoing.parts()) {
        segment.insert(segment.end(), part.bytes.begin(), part.bytes.end());
    }
    return segment;
}

void overwrite(FuzzedDataProvider& input, MutableByteView segment) {
    const MutableByteView rest =
        segment.subspan(input.ConsumeIntegralInRange(header_size_of(segment), segment.size()));
    copy_bytes(bytes_of(input.ConsumeRandomLengthString(rest.size())), rest);
}

void check(FuzzedDataProvider& input) {
    InitialData terms{.segment_limit = smallest_segment_limit,
                      .product = input.ConsumeBool() ? this_product : compatible_product};
    terms.header_compression.front() = input.ConsumeBool() ? MQCOMPRESS_NONE : MQCOMPRESS_SYSTEM;
    terms.message_compression.front() = input.PickValueInArray<std::uint8_t>(
        {MQCOMPRESS_NONE, MQCOMPRESS_RLE, MQCOMPRESS_ZLIBFAST, MQCOMPRESS_LZ4FAST});
    Compression sender{terms, {}};
    Compression receiver{terms, {}};
    Compression misled{terms, {}};
    Compression::Buffer buffer;
    while (input.remaining_bytes() > 0) {
        Bytes whole = draw_segment(input);
        overwrite(input, whole);
        Bytes sent = sender.compress(std::array{Outgoing::Part{whole}});
        invariant(sent.size() <= whole.size(), "a segment does not grow");
        invariant(std::ranges::equal(receiver.expand(sent, buffer).value(), whole),
                  "what was compressed expands to the same");

        overwrite(input, sent);
        const MutableByteView header = MutableByteView{sent}.first(header_size_of(sent));
        relabel(header, sent.size() - header.size(),
                compression_flags_in(header) ^ input.ConsumeIntegralInRange<std::uint8_t>(0, 15));
        invariant(misled.expand(sent, buffer).value_or(ByteView{}).size() <= terms.segment_limit,
                  "a segment stays within the agreed size");
    }
}

}  // namespace
}  // namespace quoin::wire

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzedDataProvider input{data, size};
    quoin::wire::check(input);
    return 0;
}
