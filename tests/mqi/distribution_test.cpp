// Distribution lists.
#include <set>
#include <vector>

#include "tests/mqi/message_handle.hpp"

namespace quoin::mqi_test {
namespace {

using Codes = std::vector<MQLONG>;

/// A list with its records, and the codes of the last call on it.
class List {
public:
    List(Application& app, const std::vector<std::string>& names)
        : records_(names.size(), MQOR{MQOR_DEFAULT}), responses_(names.size()), app_(app) {
        for (std::size_t index = 0; index < names.size(); ++index) {
            pad_into(records_[index].ObjectName, names[index]);
        }
        object.Version = MQOD_VERSION_2;
        object.ObjectRecPtr = records_.data();
        options.Version = MQPMO_VERSION_2;
        object.RecsPresent = options.RecsPresent = static_cast<MQLONG>(names.size());
        object.ResponseRecPtr = options.ResponseRecPtr = responses_.data();
    }

    Codes open(MQLONG wanted = MQOO_OUTPUT) {
        MQOPEN(app_.connection, &object, wanted, &handle, &completion_, &reason_);
        return {completion_, reason_};
    }

    Codes put(std::string data) {
        MQPUT(app_.connection, handle, &descriptor, &options, static_cast<MQLONG>(data.size()),
              data.data(), &completion_, &reason_);
        return {completion_, reason_};
    }

    Codes put_one(std::string data) {
        MQPUT1(app_.connection, &object, &descriptor, &options, static_cast<MQLONG>(data.size()),
               data.data(), &completion_, &reason_);
        return {completion_, reason_};
    }

    [[nodiscard]] Codes reasons() const {
        Codes all;
        for (const MQRR& response : responses_) {
            all.push_back(response.Reason);
        }
        return all;
    }

    MQOD object{MQOD_DEFAULT};
    MQPMO options{MQPMO_DEFAULT};
    MQMD descriptor = new_descriptor();
    MQHOBJ handle = 0;

private:
    std::vector<MQOR> records_;
    std::vector<MQRR> responses_;
    Application& app_;
    MQLONG completion_ = -1;
    MQLONG reason_ = -1;
};

Codes fine() {
    return {MQCC_OK, MQRC_NONE};
}

Codes failed(MQLONG reason) {
    return {MQCC_FAILED, reason};
}

FOR_EACH_BINDING(Lists);

TEST_P(Lists, EachQueueGetsItsOwnCopyWithItsOwnDefaults) {
    const std::string other = define("DEFPRTY(7) DEFPSIST(YES)");
    List list{app, {queue_name, other}};
    ASSERT_EQ(list.open(), fine());
    EXPECT_EQ(list.object.KnownDestCount, 2);
    list.options.RecsPresent = 0;
    list.options.Options = MQPMO_SYNCPOINT | MQPMO_ASYNC_RESPONSE;
    ASSERT_EQ(list.put("undone"), fine());
    app.back_out();
    ASSERT_EQ(list.put("news"), fine());
    EXPECT_EQ(list.options.KnownDestCount, 2);
    EXPECT_EQ(bytes(list.descriptor.MsgId), std::string(24, '\0'));
    EXPECT_EQ(list.descriptor.PutApplType, MQAT_UNIX);
    app.commit();

    const MQHOBJ other_queue = app.open(other);
    const Got first = app.get(queue);
    const Got second = app.get(other_queue);
    EXPECT_EQ(first.data + second.data + app.drain(queue) + app.drain(other_queue), "newsnews");
    EXPECT_NE(bytes(first.descriptor.MsgId), bytes(second.descriptor.MsgId));
    EXPECT_EQ(first.descriptor.Persistence, MQPER_NOT_PERSISTENT);
    EXPECT_EQ(second.descriptor.Persistence, MQPER_PERSISTENT);
    EXPECT_EQ(second.descriptor.Priority, 7);
    EXPECT_EQ(app.get(list.handle).reason, MQRC_NOT_OPEN_FOR_INPUT);
    EXPECT_EQ(app.close(list.handle), MQRC_NONE);
}

TEST_P(Lists, MixedOutcomesAreInTheResponseRecords) {
    const std::string full = define("MAXDEPTH(0)");
    List list{app, {"NOWHERE", queue_name, full, "SYSTEM.DEFAULT.MODEL.QUEUE"}};
    EXPECT_EQ(list.open(), (Codes{MQCC_WARNING, MQRC_MULTIPLE_REASONS}));
    EXPECT_EQ(list.reasons(), (Codes{MQRC_UNKNOWN_OBJECT_NAME, 0, 0, MQRC_Q_TYPE_ERROR}));
    EXPECT_EQ(list.put("a"), (Codes{MQCC_WARNING, MQRC_MULTIPLE_REASONS}));
    EXPECT_EQ(list.reasons(), (Codes{MQRC_OPEN_FAILED, 0, MQRC_Q_FULL, MQRC_OPEN_FAILED}));
    EXPECT_EQ(list.options.KnownDestCount, 1);
    EXPECT_EQ(list.options.InvalidDestCount, 3);
    EXPECT_NE(Server::shared().log().find(full + " holds 0 messages"), std::string::npos);

    EXPECT_EQ(list.put_one("refused"), failed(MQRC_RESPONSE_RECORDS_ERROR));
    list.options.ResponseRecPtr = nullptr;
    EXPECT_EQ(list.put_one("b"), (Codes{MQCC_WARNING, MQRC_MULTIPLE_REASONS}));
    EXPECT_EQ(list.reasons(), (Codes{MQRC_UNKNOWN_OBJECT_NAME, 0, MQRC_Q_FULL, MQRC_Q_TYPE_ERROR}));
    EXPECT_EQ(app.drain(queue), "a b");
}

TEST_P(Lists, TheCallFailsIfEveryDestinationDoes) {
    List alike{app, {"NOWHERE", "NOR.HERE"}};
    EXPECT_EQ(alike.open(), failed(MQRC_UNKNOWN_OBJECT_NAME));
    List unalike{app, {"NOWHERE", "SYSTEM.DEFAULT.MODEL.QUEUE"}};
    EXPECT_EQ(unalike.open(), failed(MQRC_MULTIPLE_REASONS));
    EXPECT_EQ(unalike.reasons(), (Codes{MQRC_UNKNOWN_OBJECT_NAME, MQRC_Q_TYPE_ERROR}));
    EXPECT_EQ(unalike.handle, MQHO_UNUSABLE_HOBJ);

    List closed{app, {define("PUT(DISABLED)"), define("MAXMSGL(1)")}};
    ASSERT_EQ(closed.open(), fine());
    EXPECT_EQ(closed.put("long"), failed(MQRC_MULTIPLE_REASONS));
    EXPECT_EQ(closed.reasons(), (Codes{MQRC_PUT_INHIBITED, MQRC_MSG_TOO_BIG_FOR_Q}));
}

TEST_P(Lists, PutRecordsGiveAndReturnFieldsForAsManyAsTheyAre) {
    struct Record {
        MQBYTE24 message_id;
        MQLONG feedback;
    };
    std::vector<Record> records{{"given", 70'001}, {"", 70'002}};
    List list{app, {queue_name, queue_name, queue_name}};
    ASSERT_EQ(list.open(), fine());
    list.descriptor.Feedback = 70'003;
    list.options.RecsPresent = 2;
    list.options.PutMsgRecPtr = records.data();
    EXPECT_EQ(list.put("x"), failed(MQRC_PMO_RECORD_FLAGS_ERROR));
    list.options.PutMsgRecFields = MQPMRF_MSG_ID | MQPMRF_FEEDBACK;
    ASSERT_EQ(list.put("x"), fine());

    for (const Record& record : records) {
        const MQMD got = app.get(queue).descriptor;
        EXPECT_EQ(bytes(got.MsgId), bytes(record.message_id));
        EXPECT_EQ(got.Feedback, record.feedback);
    }
    EXPECT_TRUE(bytes(records[0].message_id).starts_with("given"));
    EXPECT_EQ(app.get(queue).descriptor.Feedback, 70'003);
}

TEST_P(Lists, EachDestinationKeepsItsOwnPlaceInAGroup) {
    const std::string other = define();
    List list{app, {queue_name, other}};
    ASSERT_EQ(list.open(), fine());
    list.options.Options = MQPMO_LOGICAL_ORDER;
    list.descriptor.MsgFlags = MQMF_MSG_IN_GROUP;
    ASSERT_EQ(list.put("1"), fine());
    ASSERT_EQ(list.put("2"), fine());
    const MQHOBJ other_queue = app.open(other);
    app.get(other_queue);
    const MQMD second = app.get(other_queue).descriptor;
    EXPECT_EQ(second.MsgSeqNumber, 2);
    EXPECT_NE(bytes(second.GroupId), bytes(app.get(queue).descriptor.GroupId));
    EXPECT_EQ(app.close(list.handle), MQRC_INCOMPLETE_GROUP);
}

TEST_P(Lists, RecordsMayFollowTheirStructure) {
    struct {
        MQOD object{MQOD_DEFAULT};
        MQOR record{MQOR_DEFAULT};
    } both;
    both.object.Version = MQOD_VERSION_4;
    both.object.RecsPresent = 1;
    MQHOBJ handle = 0;
    EXPECT_EQ(app.try_open(both.object, MQOO_OUTPUT, handle), MQRC_OBJECT_RECORDS_ERROR);
    both.object.ObjectRecOffset = sizeof(MQOD);
    pad_into(both.record.ObjectName, queue_name);
    ASSERT_EQ(app.try_open(both.object, MQOO_OUTPUT, handle), MQRC_NONE);
    EXPECT_EQ(app.put(handle, "found"), MQRC_NONE);
    EXPECT_EQ(app.drain(queue), "found");
    both.object.ObjectRecPtr = &both.record;
    EXPECT_EQ(app.try_open(both.object, MQOO_OUTPUT, handle), MQRC_OBJECT_RECORDS_ERROR);
}

TEST_P(Lists, EachCopyHasThePropertiesAndItsOwnReports) {
    const std::string narrow = define("MAXMSGL(128) PROPCTL(ALL)");
    const std::string replies = define();
    List list{app, {queue_name, narrow}};
    ASSERT_EQ(list.open(), fine());
    Handle handle{app.connection};
    handle.set("a");
    list.options.Version = MQPMO_VERSION_3;
    list.options.OriginalMsgHandle = handle.number;
    list.descriptor = in_format(MQFMT_STRING, 1208, MQMF_SEGMENTATION_ALLOWED);
    list.descriptor.Report = MQRO_COA;
    pad_into(list.descriptor.ReplyToQ, replies);
    ASSERT_EQ(list.put(pattern(500)), fine());
    const MQHOBJ reports = app.open(replies);
    for (const MQHOBJ copies : {queue, app.open(narrow)}) {
        const Got copy = app.get(copies, {MQGMO_COMPLETE_MSG});
        EXPECT_TRUE(copy.data.ends_with("<usr><a>x</a></usr> " + pattern(500)));
        const MQMD report = app.get(reports, {MQGMO_COMPLETE_MSG}).descriptor;
        EXPECT_EQ(bytes(report.CorrelId), bytes(copy.descriptor.MsgId));
        EXPECT_EQ(report.OriginalLength, copy.length);
    }

    list.options.OriginalMsgHandle = MQHM_NONE;
    list.descriptor = in_format(MQFMT_RF_HEADER_2);
    EXPECT_EQ(list.put(rfh2({"<usr><a></usr>"})), failed(MQRC_RFH_FORMAT_ERROR));
    EXPECT_EQ(app.drain(queue) + app.drain(app.open(narrow)), "");
}

TEST_P(Lists, MisuseIsRefused) {
    List list{app, {queue_name}};
    EXPECT_EQ(list.open(MQOO_OUTPUT | MQOO_INQUIRE), failed(MQRC_OPTION_NOT_VALID_FOR_TYPE));
    list.handle = queue;
    EXPECT_EQ(list.put("x"), failed(MQRC_RECS_PRESENT_ERROR));
    list.object.ObjectType = MQOT_PROCESS;
    EXPECT_EQ(list.open(), failed(MQRC_RECS_PRESENT_ERROR));
    for (const MQLONG count : {-1, 1001}) {
        list.object.RecsPresent = count;
        EXPECT_EQ(list.open(), failed(MQRC_RECS_PRESENT_ERROR));
    }
}

TEST(LongLists, AThousandDestinationsCountAsHandlesAndSpanSegments) {
    Server server{"LISTS"};
    server.mqsc("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) MAXMSGL(100)");
    Application app{channel_to(server)};
    List list{app, std::vector<std::string>(1000, "DEV.QUEUE.1")};
    EXPECT_EQ(list.open(), failed(MQRC_HANDLE_NOT_AVAILABLE));
    server.mqsc("ALTER QMGR MAXHANDS(1000)");
    ASSERT_EQ(list.open(), fine());
    EXPECT_EQ(app.try_open("DEV.QUEUE.1", MQOO_OUTPUT), MQRC_HANDLE_NOT_AVAILABLE);
    app.close(list.handle);

    struct Record {
        MQBYTE24 message_id, correlation_id, group_id;
    };
    std::vector<Record> records(1000);
    list.options.PutMsgRecPtr = records.data();
    list.options.PutMsgRecFields = MQPMRF_MSG_ID | MQPMRF_CORREL_ID | MQPMRF_GROUP_ID;
    list.options.ResponseRecPtr = nullptr;
    list.descriptor.Persistence = MQPER_PERSISTENT;
    ASSERT_EQ(list.put_one("x"), fine());
    std::set<std::string> identifiers;
    for (const Record& record : records) {
        identifiers.insert(bytes(record.message_id));
    }
    EXPECT_EQ(identifiers.size(), 1000);
    EXPECT_EQ(app.inquire(app.open("DEV.QUEUE.1"), MQIA_CURRENT_Q_DEPTH), 1000);
}

}  // namespace
}  // namespace quoin::mqi_test
