// The codecs, the choice among them, and the framing of compressed segments.
#include "wire/compression/compression.hpp"

#include <random>

#include <cmqxc.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "tests/wire/fixture.hpp"
#include "wire/compression/agreement.hpp"
#include "wire/compression/framing.hpp"
#include "wire/compression/run_length.hpp"
#include "wire/pushing.hpp"
#include "wire/splitting.hpp"

namespace quoin::wire {
namespace {

using ::testing::HasSubstr;

constexpr std::array methods{DataMethod::run_length, DataMethod::zlib_fast, DataMethod::zlib_high,
                             DataMethod::lz4_fast, DataMethod::lz4_high};

Bytes from_hex(std::string_view digits) {
    Bytes bytes;
    for (; !digits.empty(); digits.remove_prefix(2)) {
        bytes.push_back(std::byte(std::stoi(std::string{digits.substr(0, 2)}, nullptr, 16)));
    }
    return bytes;
}

Bytes compressed_by(DataMethod method, ByteView data) {
    Bytes output((2 * data.size()) + 64);
    output.resize(compress_data(method, data, output).value());
    return output;
}

std::string runs_of(ByteView data) {
    return to_hex(compressed_by(DataMethod::run_length, data));
}

/// Runs of any length, often of the escape, among stray bytes.
Bytes arbitrary_data(int longest_run) {
    Bytes data;
    for (const std::uint8_t byte : *rc::gen::arbitrary<std::vector<std::uint8_t>>()) {
        const int count = byte % 2 == 0 ? 1 : *rc::gen::inRange(1, longest_run);
        data.insert(data.end(), count, byte % 5 == 0 ? run_escape : std::byte{byte});
    }
    return data;
}

Bytes start_of_transmission_header(std::string_view queue) {
    Writer header;
    header.tag("XQH ");
    header(1, QueueName{queue}, QueueManagerName{"MQG1"});
    return {header.view().begin(), header.view().end()};
}

TEST(HeaderCompression, ARepeatedHeaderTakesThreeBytesAndAnotherQueueSeventeen) {
    SavedHeader sender;
    SavedHeader receiver;
    const auto send = [&](std::string_view queue) {
        const Bytes header = start_of_transmission_header(queue);
        Bytes difference = header;
        sender.toggle(difference);
        sender.replace(header);
        const Bytes sent = compressed_by(DataMethod::run_length, difference);
        Bytes received(104);
        EXPECT_EQ(decode_runs(sent, received), 104);
        receiver.toggle(received);
        receiver.replace(received);
        EXPECT_EQ(received, header);
        return to_hex(sent);
    };
    EXPECT_EQ(send("SALES.INPUT"), runs_of(start_of_transmission_header("SALES.INPUT")));
    EXPECT_EQ(send("SALES.INPUT"), "AB0068");
    EXPECT_EQ(send("ACCOUNT.INP"), "AB000812020F0A06601D60191B04AB0055");
}

TEST(RunLength, LiteralEscapesAndLongRunsAreWrittenAsIbmsClientWritesThem) {
    EXPECT_EQ(runs_of(from_hex("0101020202030303030404040404")), "0101020202AB0304AB0405");
    EXPECT_EQ(runs_of(from_hex("ABABABAB01")), "ABABABABABABABAB01");
    EXPECT_EQ(runs_of(Bytes(257, std::byte{0x43})), "AB43FF4343");
    EXPECT_EQ(runs_of(Bytes(600, std::byte{0x45})), "AB45FFAB45FFAB455A");
    Bytes output(10);
    EXPECT_EQ(decode_runs(from_hex("01AB"), output), std::nullopt);
    EXPECT_EQ(decode_runs(from_hex("01AB02"), output), std::nullopt);
}

TEST(DataCompression, EachMethodGivesBackItsInputAndNeverPassesTheRoomThatItHas) {
    for (const DataMethod method : methods) {
        EXPECT_TRUE(rc::check([&] {
            const Bytes data = arbitrary_data(600);
            RC_PRE(!data.empty());
            Bytes packed = compressed_by(method, data);
            Bytes output(data.size());
            RC_ASSERT(expand_data(method, packed, output).value_or(0) == data.size());
            RC_ASSERT(std::ranges::equal(output, data));
            output.pop_back();
            RC_ASSERT(!expand_data(method, packed, output).has_value());
            packed.pop_back();
            RC_ASSERT(!compress_data(method, data, packed).has_value());
        })) << int(method);
    }
}

TEST(CompressionAgreement, TheFirstMethodOfferedThatIsAllowedIsChosen) {
    using Values = std::vector<std::int32_t>;
    const auto chosen = [](const Values& offered, const Values& allowed, InitialData peer = {}) {
        return choose_compression(compression_lists({}, offered), compression_lists({}, allowed),
                                  peer)
            .message.front();
    };
    EXPECT_EQ(chosen({MQCOMPRESS_ZLIBHIGH, MQCOMPRESS_RLE, MQCOMPRESS_ZLIBFAST},
                     {MQCOMPRESS_ZLIBFAST, MQCOMPRESS_RLE}),
              MQCOMPRESS_RLE);
    EXPECT_EQ(chosen({MQCOMPRESS_NONE, MQCOMPRESS_RLE}, {MQCOMPRESS_ANY}), MQCOMPRESS_NONE);
    EXPECT_EQ(chosen({MQCOMPRESS_NONE, MQCOMPRESS_RLE}, {MQCOMPRESS_RLE}), MQCOMPRESS_RLE);
    EXPECT_EQ(chosen({MQCOMPRESS_RLE}, {MQCOMPRESS_ZLIBFAST}), MQCOMPRESS_NONE);
    EXPECT_EQ(chosen({MQCOMPRESS_ANY}, {MQCOMPRESS_ANY}), MQCOMPRESS_LZ4FAST);
    EXPECT_EQ(chosen({MQCOMPRESS_SYSTEM, 257, -1}, {MQCOMPRESS_ANY}), MQCOMPRESS_NONE);

    const InitialData client{.capabilities = capability::mqi_calls, .product = Product{"MQJB"}};
    EXPECT_EQ(chosen({MQCOMPRESS_ANY}, {MQCOMPRESS_ANY}, client), MQCOMPRESS_ZLIBFAST);
    EXPECT_EQ(chosen({MQCOMPRESS_ANY}, {MQCOMPRESS_ANY}, {.product = compatible_product}),
              MQCOMPRESS_NONE);
}

InitialData terms_with(bool has_headers, DataMethod method, Product peer = this_product) {
    InitialData terms{.product = peer};
    terms.header_compression.front() = has_headers ? MQCOMPRESS_SYSTEM : MQCOMPRESS_NONE;
    terms.message_compression.front() = std::uint8_t(method);
    return terms;
}

Result<Bytes> expanded(Compression& compression, ByteView stream) {
    Bytes all;
    Compression::Buffer buffer;
    for (SegmentScanner scanner; !stream.empty();) {
        const auto whole =
            compression.expand(scanner.next_bytes(stream, largest_segment).value(), buffer);
        if (!whole) {
            return failure_of(whole);
        }
        all.insert(all.end(), whole->begin(), whole->end());
    }
    return all;
}

MessageDescriptor arbitrary_descriptor() {
    MessageDescriptor descriptor{.version = *rc::gen::element(1, 2)};
    descriptor.fields.message_id = MessageId::from(arbitrary_data(9));
    descriptor.fields.reply_queue = QueueName{text_of(arbitrary_data(60))};
    descriptor.fields.group.offset = *rc::gen::arbitrary<std::int32_t>();
    return descriptor;
}

void add_arbitrary_flow(Outgoing& outgoing, SegmentHeader header) {
    static Bytes data;
    data = arbitrary_data(1500);
    const PutCall put{arbitrary_descriptor(), {.version = *rc::gen::element(1, 2, 3)}};
    GetCall get{arbitrary_descriptor(), {.version = *rc::gen::element(1, 2, 3, 4)}};
    get.options.resolved_queue = QueueName{std::string(*rc::gen::inRange(0, 9), 'Q')};
    switch (header.type) {
        case SegmentType::put:
            return outgoing.add_call(header, {}, put, data);
        case SegmentType::put_one:
            return outgoing.add_call(header, {},
                                     PutOneCall{{.version = *rc::gen::element(1, 4)}, put}, data);
        case SegmentType::pushed_message: {
            const std::int32_t version = *rc::gen::element(1, 2);
            return outgoing.add_pushed(header, {.version = version},
                                       PushedFields{.has_options = version == 2, .get = get}, {},
                                       data);
        }
        default:
            return outgoing.add_call(header, {}, get, data);
    }
}

TEST(CompressedSegments, ComeBackWholeOnInterleavedConversationsInBothDirections) {
    EXPECT_TRUE(rc::check([] {
        const bool has_headers = *rc::gen::element(true, true, false);
        InitialData terms = terms_with(has_headers, *rc::gen::elementOf(methods),
                                       *rc::gen::element(this_product, compatible_product));
        terms.segment_limit = smallest_segment_limit;
        std::array ends{Compression{terms, {}}, Compression{terms, {}}};
        const auto kind = *rc::gen::element(HeaderKind::plain, HeaderKind::conversation);
        const auto order = *rc::gen::element(ByteOrder::big, ByteOrder::little);
        Outgoing outgoing;
        for (int flow = 0; flow < 8; ++flow) {
            outgoing.restart(order, terms.segment_limit);
            const auto type =
                *rc::gen::element(SegmentType::put, SegmentType::put_one, SegmentType::get,
                                  reply_to(SegmentType::get), SegmentType::pushed_message,
                                  SegmentType::message, SegmentType::set);
            add_arbitrary_flow(
                outgoing, {.kind = kind, .conversation = *rc::gen::element(1U, 3U), .type = type});
            const Bytes whole = joined(outgoing);
            const int from = *rc::gen::element(0, 1);
            const Bytes sent = ends.at(from).compress(outgoing.parts());
            RC_ASSERT(std::ranges::equal(expanded(ends.at(1 - from), sent).value(), whole));
            const bool must_shrink =
                has_headers && series_of(type) != Series::none && type != SegmentType::message;
            RC_ASSERT(sent.size() + (must_shrink ? 1 : 0) <= whole.size());
        }
    }));
}

TEST(CompressedSegments, DataThatDoesNotShrinkIsSentAsItIs) {
    Bytes noise(50'000);
    std::ranges::generate(noise,
                          [random = std::mt19937{}]() mutable { return std::byte(random()); });
    Outgoing outgoing;
    outgoing.restart(native_order, largest_segment);
    outgoing.add_call({.type = SegmentType::put}, {}, PutCall{}, noise);
    for (const DataMethod method : methods) {
        Compression compression{terms_with(false, method), {}};
        EXPECT_EQ(compression.compress(outgoing.parts()), joined(outgoing));
        EXPECT_EQ(compression.status().message, (std::array{int(method), MQCOMPRESS_NONE}));
        EXPECT_EQ(compression.status().rate, (std::array{0, 0}));
    }
}

Bytes segment_of(SegmentHeader header, ByteView payload) {
    Writer segment{header.order};
    encode_header(segment, header, payload.size());
    segment.raw(payload);
    return {segment.view().begin(), segment.view().end()};
}

TEST(CompressedSegments, TwoPutsOfIbmsClientAreReadThroughTheirPadding) {
    Compression server{terms_with(true, DataMethod::run_length, Product{"MQJB09040500"}), {}};
    const auto read = [&](std::string_view payload) {
        const SegmentHeader header{.kind = HeaderKind::conversation,
                                   .order = ByteOrder::big,
                                   .type = SegmentType::put,
                                   .compression = 7};
        const Bytes whole = expanded(server, segment_of(header, from_hex(payload))).value();
        Reader reader = decode_segment(whole)->reader();
        reader.read<CallHeader>();
        const auto put = reader.read<PutCall>();
        EXPECT_EQ(std::tie(put.descriptor.fields.ccsid, put.options.options),
                  std::tuple(819, 0x20004));
        EXPECT_EQ(reader.rest().size(), 108);
        return std::string{text_of(reader.raw(put.length))};
    };
    EXPECT_EQ(read("000002a5000000000000000000000001007200014d44202000000002ab000708abff04ab0006"
                   "011100000333ab2008abff0400000002ab0034ab2060ab009b01ab0008abff04504d4f200000"
                   "000200020004ab008f69ab416468656c6c6f000000000000"),
              std::string(100, 'A') + "hello");
    EXPECT_EQ(read("000002a6000000000000000000000001004a00014d44202000000002ab00ffab0065504d4f20"
                   "00000002ab00936aab416468656c6c6f210000000000"),
              std::string(100, 'A') + "hello!");
}

TEST(CompressedSegments, WhatIbmsClientWouldMisreadIsCompressedOnlyForQuoin) {
    const PutCall listed{.options = {.version = 2, .record_count = 2, .responses = {{}, {}}}};
    const PutOneCall published{{.version = 4, .object_string = {"prices"}}};
    std::array<Outgoing, 2> replies;
    replies[0].add_call({.type = reply_to(SegmentType::put)}, {}, listed);
    replies[1].add_call({.type = reply_to(SegmentType::put_one)}, {}, published);
    for (Outgoing& reply : replies) {
        const auto sent_to = [&](Product peer) {
            return Compression{terms_with(true, DataMethod::none, peer), {}}.compress(
                reply.parts());
        };
        EXPECT_EQ(sent_to(Product{"MQJB09040500"}), joined(reply));
        EXPECT_LT(sent_to(this_product).size(), joined(reply).size());
    }
}

TEST(CompressedSegments, ExpansionStopsAtTheAgreedSize) {
    for (const DataMethod method : methods) {
        InitialData terms = terms_with(false, method);
        terms.segment_limit = 5000;
        Compression compression{terms, {}};
        const auto later_segment_of = [&](std::size_t size) {
            const SegmentHeader header{
                .type = SegmentType::put, .flags = 0, .compression = compressed::data};
            return expanded(compression, segment_of(header, compressed_by(method, Bytes(size))));
        };
        EXPECT_EQ(later_segment_of(5000 - 28)->size(), 5000);
        for (const std::size_t size : {5001 - 28, 2'000'000}) {
            EXPECT_THAT(later_segment_of(size).error().message,
                        HasSubstr("expands to more than the 5000 bytes that were agreed"));
        }
    }
}

TEST(CompressedSegments, WhatWasNotAgreedIsRefused) {
    Outgoing outgoing;
    outgoing.restart(native_order, largest_segment);
    const Bytes data(100);
    outgoing.add_call({.type = SegmentType::put}, {}, PutCall{}, data);
    const Bytes sent =
        Compression{terms_with(true, DataMethod::zlib_fast), {}}.compress(outgoing.parts());
    for (const InitialData& terms :
         {terms_with(false, DataMethod::zlib_fast), terms_with(true, DataMethod::none),
          terms_with(true, DataMethod::run_length)}) {
        Compression compression{terms, {}};
        EXPECT_THAT(expanded(compression, sent).error().message, HasSubstr("not agreed"));
    }
}

}  // namespace
}  // namespace quoin::wire
