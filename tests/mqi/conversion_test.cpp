// MQGMO_CONVERT, and what it does to lengths.
#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

MQMD text_in(MQLONG ccsid) {
    MQMD descriptor = new_descriptor();
    pad_into(descriptor.Format, MQFMT_STRING);
    descriptor.CodedCharSetId = ccsid;
    return descriptor;
}

void put_text(Application& app, MQHOBJ queue, MQLONG ccsid, const std::string& data) {
    MQMD descriptor = text_in(ccsid);
    ASSERT_EQ(app.put(queue, descriptor, data), MQRC_NONE);
}

Wanted in(MQLONG ccsid, MQLONG room = 4096, MQLONG options = 0) {
    return {.options = MQGMO_CONVERT | options, .room = room, .descriptor = text_in(ccsid)};
}

void expect_got(const Got& got, MQLONG reason, MQLONG ccsid, MQLONG length,
                const std::string& data) {
    EXPECT_EQ(got.reason, reason);
    EXPECT_EQ(got.completion, reason == MQRC_NONE ? MQCC_OK : MQCC_WARNING);
    EXPECT_EQ(got.descriptor.CodedCharSetId, ccsid);
    EXPECT_EQ(got.length, length);
    EXPECT_TRUE(got.data == data) << got.data.substr(0, 40);
}

std::string repeated(const std::string& text, std::size_t count) {
    std::string all;
    while (count-- > 0) {
        all += text;
    }
    return all;
}

FOR_EACH_BINDING(Conversion);

TEST_P(Conversion, GivesEbcdicTextInTheProgramsOwnCharacterSet) {
    const std::string ebcdic = "\xC7\x99\xDC\x59\x85";
    put_text(app, queue, 500, ebcdic);
    expect_got(app.get(queue, in(819, 5, MQGMO_BROWSE_FIRST)), MQRC_NONE, 819, 5, "Gr\xFC\xDF\x65");
    expect_got(app.get(queue, {MQGMO_BROWSE_FIRST}), MQRC_NONE, 500, 5, ebcdic);
    expect_got(app.get(queue, in(MQCCSI_Q_MGR)), MQRC_NONE, 1208, 7, "Grüße");
}

TEST_P(Conversion, ThatFailsDeliversTheMessageAsItIs) {
    put_text(app, queue, 1208, "€");
    expect_got(app.get(queue, in(7, 9, MQGMO_BROWSE_FIRST)), MQRC_TARGET_CCSID_ERROR, 1208, 3, "€");
    expect_got(app.get(queue, in(500)), MQRC_NOT_CONVERTED, 1208, 3, "€");
    EXPECT_EQ(app.inquire(queue, MQIA_CURRENT_Q_DEPTH), 0);
}

TEST_P(Conversion, NeverCutsAMessageThatFittedBeforeIt) {
    for (const MQLONG options : {0, MQGMO_ACCEPT_TRUNCATED_MSG}) {
        put_text(app, queue, 819, "\xE4\xE4");
        expect_got(app.get(queue, in(1208, 3, options)), MQRC_CONVERTED_MSG_TOO_BIG, 819, 2,
                   "\xE4\xE4");
        EXPECT_EQ(app.inquire(queue, MQIA_CURRENT_Q_DEPTH), 0);
    }
}

TEST_P(Conversion, OfAMessageThatDoesNotFitNeedsLeaveToTruncate) {
    put_text(app, queue, 819, "\xE4\xE4\xE4");
    expect_got(app.get(queue, in(1208, 2)), MQRC_TRUNCATED_MSG_FAILED, 819, 3, "\xE4\xE4");
    expect_got(app.get(queue, in(1208, 2, MQGMO_ACCEPT_TRUNCATED_MSG)), MQRC_TRUNCATED_MSG_ACCEPTED,
               1208, 6, "ä");
    put_text(app, queue, 1208, "ää");
    expect_got(app.get(queue, in(819, 2, MQGMO_ACCEPT_TRUNCATED_MSG)), MQRC_NONE, 819, 2,
               "\xE4\xE4");
}

TEST_P(Conversion, JoinsSegmentsFirst) {
    const MQHOBJ small = app.open(define("MAXMSGL(10240)"));
    MQMD descriptor = text_in(1208);
    descriptor.MsgFlags = MQMF_SEGMENTATION_ALLOWED;
    ASSERT_EQ(app.put(small, descriptor, repeated("€", 300'000)), MQRC_NONE);
    expect_got(app.get(small, in(1140, 900'000, MQGMO_COMPLETE_MSG)), MQRC_NONE, 1140, 300'000,
               std::string(300'000, '\x9F'));
}

TEST_P(Conversion, LeavesTheOffsetsOfSegmentsAsTheyAreStored) {
    for (const MQLONG flags : {MQMF_SEGMENT, MQMF_LAST_SEGMENT}) {
        MQMD descriptor = text_in(819);
        descriptor.MsgFlags = flags;
        ASSERT_EQ(app.put(queue, descriptor, "\xE4", MQPMO_LOGICAL_ORDER), MQRC_NONE);
    }
    expect_got(app.get(queue, in(1208, 9, MQGMO_LOGICAL_ORDER)), MQRC_NONE, 1208, 2, "ä");
    expect_got(app.get(queue, in(1208, 9, MQGMO_LOGICAL_ORDER)), MQRC_NONE, 1208, 2, "ä");
}

TEST_P(Conversion, MeetsAChannelsLimitWithWhatIsReturned) {
    Application narrow{
        channel_to(Server::shared(), define("CHLTYPE(SVRCONN) MAXMSGL(40960)", "CHANNEL"))};
    const MQHOBJ same = narrow.open(queue_name);
    put_text(app, queue, 819, std::string(30'000, '\xE4'));
    EXPECT_EQ(narrow.get(same, in(1208, 100'000)).reason, MQRC_DATA_LENGTH_ERROR);
    EXPECT_EQ(narrow.get(same, in(819, 100'000)).length, 30'000);

    put_text(app, queue, 1208, repeated("ä", 30'000));
    EXPECT_EQ(narrow.get(same, in(1208, 100'000)).reason, MQRC_DATA_LENGTH_ERROR);
    expect_got(narrow.get(same, in(819, 100'000)), MQRC_NONE, 819, 30'000,
               std::string(30'000, '\xE4'));
}

}  // namespace
}  // namespace quoin::mqi_test
