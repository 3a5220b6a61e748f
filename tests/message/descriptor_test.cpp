#include "message/descriptor.hpp"

#include <cstring>

#include <gtest/gtest.h>

#include "base/codec.hpp"
#include "message/headers.hpp"
#include "message/transmission.hpp"

namespace quoin::message {
namespace {

/// No field has its default, or the value of another.
Descriptor unusual() {
    return {
        .report = 1,
        .type = 2,
        .expiry = 3,
        .feedback = 4,
        .encoding = 5,
        .ccsid = 6,
        .format = Format{"F"},
        .priority = 7,
        .persistence = Persistence::persistent,
        .message_id = MessageId::from(bytes_of("m")),
        .correlation_id = CorrelationId::from(bytes_of("c")),
        .backout_count = 8,
        .reply_queue = QueueName{"Q"},
        .reply_queue_manager = QueueManagerName{"M"},
        .identity = {UserName{"U"}, AccountingToken::from(bytes_of("a")), ShortText<32>{"I"}},
        .origin = {9, ApplicationName{"N"}, ShortText<8>{"D"}, ShortText<8>{"T"},
                   ShortText<4>{"O"}},
        .group = {GroupId::from(bytes_of("g")), 10, 11, 12, 13},
    };
}

TEST(Descriptor, EveryFieldIsStored) {
    Bytes stored;
    encode(unusual(), stored);
    EXPECT_EQ(decode_descriptor(stored).value(), unusual());
}

TEST(Descriptor, AStoredFormOfAnyOtherLengthIsAnError) {
    Bytes stored;
    encode(unusual(), stored);
    for (std::size_t size = 0; size < stored.size(); ++size) {
        EXPECT_FALSE(decode_descriptor(ByteView{stored}.first(size))) << size;
    }
    stored.emplace_back();
    EXPECT_FALSE(decode_descriptor(stored));
}

SharedBytes transmitted(const Descriptor& descriptor, std::string_view data = "data") {
    Bytes body;
    encode_headers({QueueName{"IN"}, QueueManagerName{"QM2"}, descriptor}, body, 819);
    EXPECT_EQ(body.size(), length_of_headers(descriptor));
    Encoder{body}.raw(bytes_of(data));
    return SharedBytes{std::move(body)};
}

TEST(Transmission, ItsHeadersHaveTheMqisLayout) {
    struct {
        MQXQH header;
        MQMDE extension;
    } laid{};
    const SharedBytes body = transmitted(unusual(), "");
    ASSERT_EQ(body.size(), sizeof laid);
    std::memcpy(&laid, body.view().data(), sizeof laid);
    const MQMD1& embedded = laid.header.MsgDesc;
    EXPECT_EQ(text_of(body.view().first(12)), std::string_view("XQH \1\0\0\0IN  ", 12));
    EXPECT_EQ(std::string_view(laid.header.RemoteQMgrName, 4), "QM2 ");
    EXPECT_EQ(std::string_view(embedded.Format, 8), MQFMT_MD_EXTENSION);
    EXPECT_EQ((std::vector{embedded.Version, embedded.Report, embedded.MsgType, embedded.Expiry,
                           embedded.Feedback, embedded.Encoding, embedded.CodedCharSetId,
                           embedded.Priority, embedded.Persistence, embedded.BackoutCount,
                           embedded.PutApplType}),
              (std::vector{1, 1, 2, 3, 4, MQENC_NATIVE, 819, 7, 1, 8, 9}));
    const MQMDE& extension = laid.extension;
    EXPECT_EQ(
        (std::string{char(embedded.MsgId[0]), char(embedded.CorrelId[0]), embedded.ReplyToQ[0],
                     embedded.ReplyToQMgr[0], embedded.UserIdentifier[0],
                     char(embedded.AccountingToken[0]), embedded.ApplIdentityData[0],
                     embedded.PutApplName[0], embedded.PutDate[0], embedded.PutTime[0],
                     embedded.ApplOriginData[0], extension.Format[0], char(extension.GroupId[0])}),
        "mcQMUaINDTOFg");
    EXPECT_EQ((std::vector{extension.Version, extension.StrucLength, extension.Encoding,
                           extension.CodedCharSetId, extension.Flags, extension.MsgSeqNumber,
                           extension.Offset, extension.MsgFlags, extension.OriginalLength}),
              (std::vector{2, 72, 5, 6, 0, 10, 11, 12, 13}));
}

TEST(Transmission, ItIsReadBackEvenIfItsDataBeginsWithAnExtension) {
    const std::string extension{text_of(transmitted(unusual()).view().subspan(sizeof(MQXQH)))};
    for (const Descriptor& descriptor :
         {unusual(), Descriptor{}, Descriptor{.format = Format{MQFMT_MD_EXTENSION}}}) {
        const auto read = read_transmission(transmitted(descriptor, extension), MQENC_NATIVE);
        EXPECT_EQ(read.value().descriptor, descriptor);
        EXPECT_EQ(text_of(read->data.view()), extension);
    }
}

TEST(Transmission, ItIsReadInEitherByteOrder) {
    const SharedBytes native = transmitted({});
    Bytes body{native.view().begin(), native.view().end()};
    set_integer_at(body, offsetof(MQXQH, Version), MQENC_NORMAL, MQXQH_VERSION_1);
    set_integer_at(body, offsetof(MQXQH, MsgDesc) + offsetof(MQMD1, Priority), MQENC_NORMAL, 7);
    EXPECT_EQ(read_transmission(SharedBytes{body}, MQENC_NORMAL).value().descriptor.priority, 7);
    EXPECT_FALSE(read_transmission(SharedBytes{body}, MQENC_REVERSED));
    EXPECT_FALSE(read_transmission(native.slice(0, sizeof(MQXQH) - 1), MQENC_NATIVE));
}

}  // namespace
}  // namespace quoin::message
