// Non-persistent messages that the library takes before they are asked for.
#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

class ReadingAhead : public Scenario {
protected:
    MQHOBJ load(std::initializer_list<const char*> texts) {
        for (const char* each : texts) {
            MQMD descriptor = new_descriptor();
            descriptor.Persistence = *each == 'P' ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
            descriptor.CorrelId[0] = *each;
            EXPECT_EQ(app.put(queue, descriptor, each), MQRC_NONE);
        }
        return app.open(queue_name, MQOO_INPUT_SHARED | MQOO_READ_AHEAD);
    }

    MQLONG depth() { return app.inquire(queue, MQIA_CURRENT_Q_DEPTH); }
};

INSTANTIATE_TEST_SUITE_P(Mqi, ReadingAhead, testing::Values(Binding::tcp),
                         [](const auto&) { return "tcp"; });

TEST_P(ReadingAhead, StopsAtAPersistentMessageAndKeepsTheOrder) {
    const MQHOBJ input = load({"a", "b", "c", "P", "d"});
    const Got first = app.get(input);
    EXPECT_EQ(first.data, "a");
    EXPECT_EQ(text(first.options.ResolvedQName), queue_name);
    EXPECT_EQ(depth(), 2);
    EXPECT_EQ(app.drain(input), "b c P d");
}

TEST_P(ReadingAhead, IsForAClientWhoseOpenAndQueueAllowIt) {
    const auto left_after_one = [&](Binding binding, const std::string& usual, MQLONG options) {
        Application own{binding};
        const std::string name = define("DEFREADA(" + usual + ")");
        const MQHOBJ all = own.open(name);
        own.put(all, "one");
        own.put(all, "two");
        EXPECT_EQ(own.get(own.open(name, MQOO_INPUT_SHARED | options)).data, "one");
        return own.drain(all);
    };
    EXPECT_EQ(left_after_one(Binding::tcp, "YES", 0), "");
    EXPECT_EQ(left_after_one(Binding::tcp, "NO", MQOO_READ_AHEAD), "");
    EXPECT_EQ(left_after_one(Binding::tcp, "NO", 0), "two");
    EXPECT_EQ(left_after_one(Binding::tcp, "YES", MQOO_NO_READ_AHEAD), "two");
    EXPECT_EQ(left_after_one(Binding::tcp, "YES", MQOO_BROWSE), "two");
    EXPECT_EQ(left_after_one(Binding::tcp, "DISABLED", MQOO_READ_AHEAD), "two");
    EXPECT_EQ(left_after_one(Binding::local, "YES", MQOO_READ_AHEAD), "two");
}

TEST_P(ReadingAhead, LeavesAGetUnderSyncpointAlone) {
    const MQHOBJ input = load({"a", "b"});
    EXPECT_EQ(app.get(input, {MQGMO_SYNCPOINT}).data, "a");
    app.back_out();
    EXPECT_EQ(depth(), 2);
}

TEST_P(ReadingAhead, KeepsItsMessagesThroughARefusedGet) {
    const MQHOBJ input = load({"a", "b"});
    EXPECT_EQ(app.get(input).data, "a");
    EXPECT_EQ(app.get(input, {MQGMO_SYNCPOINT}).reason, MQRC_OPTIONS_ERROR);
    EXPECT_EQ(app.get(input, {MQGMO_CONVERT}).reason, MQRC_OPTIONS_CHANGED);
    EXPECT_EQ(app.drain(input), "b");
}

TEST_P(ReadingAhead, MatchesIdentifiersAndTruncates) {
    const MQHOBJ input = load({"a", "bbbb", "cccc", "P"});
    EXPECT_EQ(app.get(input).data, "a");
    for (const std::string wanted : {"cccc", "P"}) {
        Wanted by_id;
        by_id.descriptor.CorrelId[0] = wanted.front();
        EXPECT_EQ(app.get(input, by_id).data, wanted);
    }
    const Got left = app.get(input, {.room = 2});
    EXPECT_EQ(std::tuple(left.reason, left.length, left.data),
              std::tuple(MQRC_TRUNCATED_MSG_FAILED, 4, "bb"));
    const Got cut = app.get(input, {.options = MQGMO_ACCEPT_TRUNCATED_MSG, .room = 3});
    EXPECT_EQ(std::tuple(cut.reason, cut.options.ReturnedLength, cut.data),
              std::tuple(MQRC_TRUNCATED_MSG_ACCEPTED, 3, "bbb"));
    EXPECT_EQ(app.drain(input), "");
}

TEST_P(ReadingAhead, TakesABoundedBatchAndPassesLongMessagesWhole) {
    const MQHOBJ input = load({});
    const auto body = [](int number) { return pattern(number == 70 ? 500'000 : 4000 + number); };
    for (int number = 0; number < 100; ++number) {
        app.put(queue, body(number));
    }
    for (int number = 0; number < 100; ++number) {
        EXPECT_TRUE(app.get(input, {.room = 500'000}).data == body(number)) << number;
        EXPECT_GE(depth(), 100 - number - 25);
    }
}

TEST_P(ReadingAhead, ConvertsForTheGetThatTakesEachMessage) {
    const auto put = [&](const std::string& data, const char* format, MQLONG ccsid) {
        MQMD descriptor = new_descriptor();
        pad_into(descriptor.Format, format);
        descriptor.CodedCharSetId = ccsid;
        app.put(queue, descriptor, data);
    };
    put("a", MQFMT_STRING, 1208);
    put(std::string(80, '\xE9'), MQFMT_STRING, 819);
    put("bytes", MQFMT_NONE, 500);
    put("z", MQFMT_STRING, 500);
    const MQHOBJ input = load({});
    Wanted wanted{.options = MQGMO_CONVERT, .room = 100};
    wanted.descriptor.CodedCharSetId = app.get(input, wanted).descriptor.CodedCharSetId;
    wanted.room = 1000;
    const Got grown = app.get(input, wanted);
    EXPECT_EQ(std::pair(grown.reason, grown.length), std::pair(MQRC_NONE, 160));
    EXPECT_EQ(app.get(input, wanted).reason, MQRC_FORMAT_ERROR);
    wanted.descriptor.CodedCharSetId = 500;
    EXPECT_EQ(app.get(input, wanted).reason, MQRC_NONE);
}

TEST_P(ReadingAhead, EndsInGoodOrderWithQuiesce) {
    MQHOBJ input = load({"a", "b", "P"});
    EXPECT_EQ(app.get(input).data, "a");
    EXPECT_EQ(app.close(input, MQCO_QUIESCE), MQRC_READ_AHEAD_MSGS);
    EXPECT_EQ(app.get(input).data, "b");
    EXPECT_EQ(app.get(input).reason, MQRC_HOBJ_QUIESCED_NO_MSGS);
    EXPECT_EQ(app.close(input, MQCO_QUIESCE), MQRC_NONE);
    EXPECT_EQ(app.drain(queue), "P");
}

TEST_P(ReadingAhead, GivesEachMessageItsOwnPropertiesAndReportsARefusal) {
    MQHMSG handle = MQHM_NONE;
    MQCMHO making{MQCMHO_DEFAULT};
    MQCRTMH(app.connection, &making, &handle, &completion, &reason);
    std::string name = "number";
    MQCHARV key{name.data(), 0, 0, 6, MQCCSI_APPL};
    MQPD description{MQPD_DEFAULT};
    for (MQLONG number = 1; number <= 3; ++number) {
        MQSMPO setting{MQSMPO_DEFAULT};
        MQSETMP(app.connection, handle, &setting, &key, &description, MQTYPE_INT32, 4, &number,
                &completion, &reason);
        MQMD descriptor = new_descriptor();
        MQPMO put{MQPMO_DEFAULT};
        put.Version = MQPMO_VERSION_3;
        put.OriginalMsgHandle = handle;
        MQPUT(app.connection, queue, &descriptor, &put, number, name.data(), &completion, &reason);
    }
    const MQHOBJ input = load({});
    for (MQLONG number = 1; number <= 3; ++number) {
        MQMD descriptor = new_descriptor();
        MQGMO get{MQGMO_DEFAULT};
        get.Version = MQGMO_VERSION_4;
        get.Options = MQGMO_PROPERTIES_IN_HANDLE;
        get.MsgHandle = handle;
        std::string data(9, ' ');
        MQLONG length = 0;
        MQGET(app.connection, input, &descriptor, &get, 9, data.data(), &length, &completion,
              &reason);
        EXPECT_EQ(data.substr(0, length), name.substr(0, number));
        MQIMPO inquiry{MQIMPO_DEFAULT};
        MQLONG type = MQTYPE_AS_SET;
        MQLONG value = 0;
        MQINQMP(app.connection, handle, &inquiry, &key, &description, &type, 4, &value, &length,
                &completion, &reason);
        EXPECT_EQ(value, number);
        EXPECT_EQ(depth(), 0);
    }
    app.set(queue, MQIA_INHIBIT_GET, MQQA_GET_INHIBITED);
    EXPECT_EQ(app.get(input).reason, MQRC_GET_INHIBITED);
}

}  // namespace
}  // namespace quoin::mqi_test
