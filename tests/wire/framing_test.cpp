// Segments, and calls that span several.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "tests/wire/fixture.hpp"
#include "wire/calls.hpp"
#include "wire/splitting.hpp"

namespace quoin::wire {
namespace {

using namespace std::string_view_literals;

std::string scan_error(std::string_view stream) {
    ByteView input = bytes_of(stream);
    const auto segment = SegmentScanner{}.next(input, largest_segment);
    return segment ? "" : segment.error().message;
}

TEST(Segments, ACloseHasTheDocumentedBytes) {
    Outgoing outgoing;
    outgoing.restart(ByteOrder::little, largest_segment);
    outgoing.add_call(
        {.kind = HeaderKind::conversation, .conversation = 3, .type = SegmentType::close},
        {.handle = 2}, CloseCall{MQCO_DELETE});
    EXPECT_EQ(to_hex(joined(outgoing)),
              "5453484D"
              "00000038"
              "00000003"
              "00000000"
              "02843000"
              "0000000000000000"
              "22020000"
              "B8040000"
              "00000030"
              "00000000"
              "00000000"
              "02000000"
              "01000000");
}

TEST(Segments, ABadStartIsRefusedFromItsFirstEightBytes) {
    EXPECT_EQ(scan_error("TSH \0\0\x7F\xEC"sv), "");
    EXPECT_EQ(scan_error("TSH \0\0\x7F\xED"sv),
              "a segment claims 32749 bytes, outside the range 28 to 32748");
    EXPECT_EQ(scan_error("TSHM\0\0\0\x23"sv),
              "a segment claims 35 bytes, outside the range 36 to 32748");
    EXPECT_EQ(scan_error("GET / HT"),
              "the bytes 474554202F204854 do not start a segment of MQ's protocol");
    EXPECT_EQ(scan_error("\x16\x03\x01\x02\x01\x01\x01\x01"),
              "the peer began a TLS handshake, and TLS is not supported");
}

TEST(Segments, AnUnknownByteOrderOrCompressionIsRefused) {
    std::string segment{"TSH \0\0\0\x1C\x03"sv};
    segment.resize(28);
    EXPECT_EQ(scan_error(segment), "a segment names no known byte order");
    segment[8] = 1;
    EXPECT_EQ(scan_error(segment), "");
    segment[11] = 2;
    EXPECT_EQ(scan_error(segment), "a segment is compressed, which was not agreed");
}

TEST(Splitting, AnyCallSurvivesAnySegmentLimitAndAnyCutsInTheStream) {
    EXPECT_TRUE(rc::check([](bool big_endian, bool shared) {
        const auto pick = [](std::size_t low, std::size_t high) {
            return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
        };
        const std::size_t limit = pick(smallest_segment_limit, 9000);
        Bytes data(pick(0, 30'000));
        for (std::size_t index = 0; index < data.size(); ++index) {
            data[index] = static_cast<std::byte>(index % 251);
        }
        const ByteOrder order = big_endian ? ByteOrder::big : ByteOrder::little;
        const PutCall call{.length = static_cast<std::uint32_t>(data.size())};
        Outgoing outgoing;
        outgoing.restart(order, limit);
        outgoing.add_call({.kind = shared ? HeaderKind::conversation : HeaderKind::plain,
                           .type = SegmentType::put},
                          {.handle = 6}, call, data);
        const Bytes stream = joined(outgoing);

        SegmentScanner scanner;
        Reassembly reassembly;
        int last_segments = 0;
        for (ByteView left = stream; !left.empty();) {
            ByteView read = left.first(std::min(left.size(), pick(1, pick(1, 12'000))));
            left = left.subspan(read.size());
            while (const auto segment = scanner.next(read, limit).value()) {
                RC_ASSERT(last_segments == 0);
                RC_ASSERT(segment->header.has(flag::first) != reassembly.is_active());
                reassembly.add(segment->payload, 40'000);
                last_segments += segment->header.has(flag::last) ? 1 : 0;
            }
        }
        RC_ASSERT(last_segments == 1 && !scanner.is_within_segment());
        const SharedBytes whole = reassembly.finish();
        Reader reader{whole.view(), order};
        RC_ASSERT(reader.read<CallHeader>().handle == 6);
        RC_ASSERT(std::ranges::equal(reader.raw(reader.read<PutCall>().length), data));
        RC_ASSERT(reader.rest().size() == (shared ? padding_after(data.size()) : 0));
    }));
}

TEST(Splitting, DataIsSentFromWhereItLies) {
    const Bytes data(100'000);
    Outgoing outgoing;
    outgoing.add_call({.type = SegmentType::put}, {}, PutCall{}, data);
    const std::byte* next = data.data();
    for (const Outgoing::Part& part : outgoing.parts()) {
        if (part.is_data) {
            EXPECT_EQ(part.bytes.data(), next);
            next += part.bytes.size();
        }
    }
    EXPECT_EQ(next, data.data() + data.size());
}

TEST(Reassembly, MemoryFollowsWhatArrivesAndStopsAtTheLimit) {
    const Bytes payload(1000, std::byte{0xFF});  // Announces four gigabytes.
    Reassembly reassembly;
    for (std::size_t count = 1; count <= 50; ++count) {
        reassembly.add(payload, 50'000);
        EXPECT_LE(reassembly.footprint(), std::min<std::size_t>(2000 * count, 50'000));
    }
    EXPECT_FALSE(reassembly.has_overflowed());
    for (int count = 0; count < 100; ++count) {
        reassembly.add(payload, 50'000);
    }
    EXPECT_TRUE(reassembly.has_overflowed());
    EXPECT_EQ(reassembly.footprint(), 1000);
    EXPECT_EQ(reassembly.finish().size(), 1000);
    EXPECT_FALSE(reassembly.is_active() || reassembly.has_overflowed());
}

TEST(ReassemblyLimit, CountsRoomThatWasReservedEarlier) {
    Writer first;
    first(CallHeader{.length = 30'000});
    first.unused(984);
    Reassembly reassembly;
    reassembly.add(first.view(), 50'000);
    reassembly.add(first.view(), 50'000);
    reassembly.add(first.view(), reassembly.footprint());
    EXPECT_TRUE(reassembly.has_overflowed());
}

}  // namespace
}  // namespace quoin::wire
