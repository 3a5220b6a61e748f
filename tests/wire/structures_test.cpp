// The layouts of structures, against the sizes and offsets that other implementations use.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "wire/calls.hpp"
#include "wire/control.hpp"
#include "wire/descriptor_extension.hpp"

namespace quoin::wire {
namespace {

Bytes encoded(const auto& value, ByteOrder order = ByteOrder::big) {
    Writer writer{order};
    writer(value);
    return {writer.view().begin(), writer.view().end()};
}

std::int32_t integer_at(const Bytes& bytes, std::size_t offset) {
    return Reader{ByteView{bytes}.subspan(offset), ByteOrder::big}.read<std::int32_t>();
}

template <typename Structure>
std::vector<std::size_t> sizes_up_to(std::int32_t newest) {
    std::vector<std::size_t> sizes;
    for (std::int32_t version = 1; version <= newest; ++version) {
        sizes.push_back(encoded(Structure{.version = version}).size());
    }
    const Bytes too_new = encoded(Structure{.version = newest + 1});
    Reader reader{too_new, ByteOrder::big};
    reader.read<Structure>();
    EXPECT_FALSE(reader.ok());
    return sizes;
}

/// It comes back the same from either byte order, and no shorter form of it is taken for whole.
template <typename Structure>
void assert_round_trip(const Structure& value) {
    for (const ByteOrder order : {ByteOrder::big, ByteOrder::little}) {
        const Bytes bytes = encoded(value, order);
        Reader reader{bytes, order};
        RC_ASSERT(reader.read<Structure>() == value && reader.ok() && reader.at_end());
        Reader cut{ByteView{bytes}.first(*rc::gen::inRange<std::size_t>(0, bytes.size())), order};
        cut.read<Structure>();
        RC_ASSERT(!cut.ok());
    }
}

TEST(Structures, EachVersionHasIts32BitSize) {
    using Sizes = std::vector<std::size_t>;
    EXPECT_EQ(sizes_up_to<MessageDescriptor>(2), (Sizes{324, 364}));
    EXPECT_EQ(sizes_up_to<ObjectDescriptor>(4), (Sizes{168, 200, 336, 400}));
    EXPECT_EQ(sizes_up_to<PutOptions>(3), (Sizes{128, 152, 176}));
    EXPECT_EQ(sizes_up_to<GetOptions>(4), (Sizes{72, 80, 100, 112}));
    EXPECT_EQ(sizes_up_to<OpenExtras>(2), (Sizes{28, 84}));
    EXPECT_EQ(encoded(InitialData{}).size(), 240);
    EXPECT_EQ(encoded(UserData{}).size(), 132);
    EXPECT_EQ(encoded(SocketAction{}).size(), 20);
    EXPECT_EQ(encoded(ConnectCall{.extras = ConnectExtras{}}).size(), 472);
}

TEST(Structures, TheDefaultDescriptorIsTheHeadersOwn) {
    const MQMD theirs{MQMD_DEFAULT};
    Reader reader{std::as_bytes(std::span{&theirs, 1}), native_order};
    EXPECT_EQ(reader.read<MessageDescriptor>(), MessageDescriptor{.version = 1});
    EXPECT_EQ(reader.position(), MQMD_LENGTH_1);
}

TEST(Structures, InitialDataHasItsFieldsAtTheKnownOffsets) {
    const InitialData terms{.capabilities = 0x28'51'26,
                            .refused = 0x08'00'00,
                            .objections = 0x02'90,
                            .message_limit = 4'194'304,
                            .channel = ChannelName{"APP"},
                            .heartbeat_seconds = 300,
                            .conversations = 10};
    const Bytes bytes = encoded(terms);
    const auto hex_at = [&](std::size_t offset, std::size_t size) {
        return to_hex(ByteView{bytes}.subspan(offset, size));
    };
    EXPECT_EQ(hex_at(4, 4) + hex_at(44, 2) + hex_at(102, 1) + hex_at(132, 2), "112600905100022808");
    EXPECT_EQ(std::tuple(integer_at(bytes, 12), integer_at(bytes, 16), integer_at(bytes, 96),
                         integer_at(bytes, 128)),
              std::tuple(32748, 4'194'304, 300, 10));
    EXPECT_EQ(text_of(bytes).substr(24, 4), "APP ");
    EXPECT_EQ(text_of(bytes).substr(148, 4), "QUON");

    Reader level_ten{ByteView{bytes}.first(208), ByteOrder::big};
    EXPECT_EQ(level_ten.read<InitialData>(), terms);
    EXPECT_TRUE(level_ten.ok());
}

TEST(Structures, AnyDescriptorAndOptionsSurviveTheWire) {
    EXPECT_TRUE(rc::check([](const std::array<std::int32_t, 6>& numbers, const std::string& text) {
        MessageDescriptor descriptor;
        message::Descriptor& fields = descriptor.fields;
        fields.report = numbers[0];
        fields.ccsid = numbers[1];
        fields.origin.application_type = numbers[2];
        fields.group.original_length = numbers[3];
        fields.correlation_id = CorrelationId::from(bytes_of(text));
        fields.reply_queue = QueueName{text};
        fields.origin.application_data = ShortText<4>{text};
        assert_round_trip(descriptor);
        assert_round_trip(PutOptions{.version = 3, .options = numbers[4], .context = numbers[5]});
        assert_round_trip(GetOptions{.version = 4,
                                     .wait_interval = numbers[4],
                                     .match = numbers[5],
                                     .token = MessageToken::from(bytes_of(text))});
    }));
}

TEST(Structures, VariableStringsFollowTheirObjectDescriptor) {
    EXPECT_TRUE(rc::check([](const std::string& topic, const std::string& selector) {
        assert_round_trip(
            ObjectDescriptor{.version = 4, .object_string = {topic}, .selection = {selector}});
    }));
    Bytes bytes = encoded(ObjectDescriptor{.version = 4, .selection = {"a = 1"}});
    EXPECT_EQ(std::tuple(integer_at(bytes, 360), integer_at(bytes, 368)), std::tuple(400, 5));
    for (const int wrong_offset : {0x00, 0x7F}) {
        bytes[362] = static_cast<std::byte>(wrong_offset);
        Reader reader{bytes, ByteOrder::big};
        reader.read<ObjectDescriptor>();
        EXPECT_FALSE(reader.ok());
    }
}

TEST(Structures, AHugeCountAllocatesNothing) {
    const Bytes bytes = encoded(std::array{INT32_MAX, INT32_MAX, 0, 1});
    Reader reader{bytes, ByteOrder::big};
    EXPECT_EQ(reader.read<AttributeList>().selectors.capacity(), 0);
    EXPECT_FALSE(reader.ok());
}

TEST(DescriptorExtension, IsMadeOnlyWhenNeededAndIsAbsorbedAgain) {
    message::Descriptor original{
        .encoding = 0x111, .ccsid = 819, .format = message::Format{"MQSTR"}};
    message::Descriptor descriptor = original;
    EXPECT_TRUE(extract_extension(descriptor).empty());
    EXPECT_EQ(descriptor, original);

    original.group.sequence_number = 5;
    descriptor = original;
    Bytes data = extract_extension(descriptor);
    EXPECT_EQ(std::tuple(data.size(), descriptor.format.view()), std::tuple(72, "MQHMDE"));
    data.push_back(std::byte{'!'});

    message::Descriptor already_grouped = descriptor;
    already_grouped.group.offset = 1;
    EXPECT_EQ(absorb_extension(already_grouped, data)->size(), 73);
    EXPECT_EQ(absorb_extension(descriptor, ByteView{data}.first(71)).error().reason,
              Reason::mde_error);
    EXPECT_EQ(text_of(absorb_extension(descriptor, data).value()), "!");
    EXPECT_EQ(descriptor, original);
}

TEST(Explanations, AreCutAfter2048Bytes) {
    const auto carried = [](const std::string& text) {
        const Bytes bytes = encoded(Explanation{text});
        return Reader{bytes, ByteOrder::big}.read<Explanation>().text;
    };
    const std::string longest(2048, 'x');
    EXPECT_EQ(carried(longest), longest);
    EXPECT_EQ(carried(longest + "y"), longest);
}

TEST(Patience, IsTheHeartbeatAndAsLongAgainUpToAMinute) {
    using std::chrono::seconds;
    EXPECT_EQ(patience_for(seconds{59}), seconds{118});
    EXPECT_EQ(patience_for(seconds{60}), seconds{120});
    EXPECT_EQ(patience_for(seconds{61}), seconds{121});
}

}  // namespace
}  // namespace quoin::wire
