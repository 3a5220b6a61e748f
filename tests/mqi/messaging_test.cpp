// Putting and getting, as an application sees them.
#include <cstring>
#include <future>
#include <vector>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

using namespace std::chrono_literals;

FOR_EACH_BINDING(Messaging);

TEST_P(Messaging, AMessageKeepsItsDescriptorAndGainsAnIdAndAContext) {
    MQMD sent = new_descriptor();
    sent.MsgType = MQMT_REQUEST;
    sent.Priority = 7;
    sent.Persistence = MQPER_PERSISTENT;
    sent.CorrelId[23] = 0xFF;
    pad_into(sent.Format, MQFMT_STRING);
    std::strcpy(sent.ReplyToQ, "REPLIES");
    ASSERT_EQ(app.put(queue, sent, "hello"), MQRC_NONE);
    EXPECT_STREQ(sent.ReplyToQ, "REPLIES") << "a put leaves input fields exactly as they were";
    EXPECT_NE(bytes(sent.MsgId), std::string(24, '\0'));
    EXPECT_EQ(text(sent.PutApplName), "mqi_tests");

    const Got got = app.get(queue);
    EXPECT_EQ(got.data, "hello");
    const MQMD& seen = got.descriptor;
    EXPECT_EQ(bytes(seen.MsgId), bytes(sent.MsgId));
    EXPECT_EQ(bytes(seen.CorrelId), std::string(23, '\0') + '\xFF');
    EXPECT_EQ(std::tie(seen.MsgType, seen.Priority, seen.Persistence, seen.CodedCharSetId),
              std::tuple(MQMT_REQUEST, 7, MQPER_PERSISTENT, 1208));
    EXPECT_EQ(text(seen.Format), "MQSTR");
    EXPECT_EQ(text(seen.ReplyToQ) + "@" + text(seen.ReplyToQMgr), "REPLIES@QM1");
    EXPECT_EQ(text(seen.PutDate) + text(seen.PutTime), text(sent.PutDate) + text(sent.PutTime));
    EXPECT_EQ(text(seen.UserIdentifier) == "app", GetParam() == Binding::tcp) << "MCAUSER";
    EXPECT_EQ(text(got.options.ResolvedQName), queue_name);
    EXPECT_EQ(got.options.ReturnedLength, 5);
}

TEST_P(Messaging, PutOneThroughAnAliasReturnsTheIdAndTheResolvedName) {
    MQOD alias = object_named(define("TARGET(" + queue_name + ") DEFPSIST(YES)", "QALIAS"));
    MQMD sent = new_descriptor();
    MQPMO options{MQPMO_DEFAULT};
    char data[] = "one";
    MQPUT1(app.connection, &alias, &sent, &options, 3, data, &completion, &reason);
    ASSERT_EQ(reason, MQRC_NONE);
    EXPECT_EQ(text(options.ResolvedQName) + "@" + text(options.ResolvedQMgrName),
              queue_name + "@QM1");
    const Got got = app.get(queue);
    EXPECT_EQ(got.data, "one");
    EXPECT_EQ(bytes(got.descriptor.MsgId), bytes(sent.MsgId));
    EXPECT_EQ(got.descriptor.Persistence, MQPER_PERSISTENT);
}

TEST_P(Messaging, DeliveryIsByPriorityOrFirstInFirstOut) {
    const MQHOBJ fifo = app.open(define("MSGDLVSQ(FIFO)"));
    for (const char* label : {"1a", "9", "5", "1b"}) {
        for (const MQHOBJ target : {queue, fifo}) {
            MQMD descriptor = new_descriptor();
            descriptor.Priority = label[0] - '0';
            app.put(target, descriptor, label);
        }
    }
    EXPECT_EQ(app.drain(queue), "9 5 1a 1b");
    EXPECT_EQ(app.drain(fifo), "1a 9 5 1b");
}

TEST_P(Messaging, RepliesAreCollectedInAnyOrderByEitherId) {
    std::vector<MQMD> sent(10, new_descriptor());
    for (std::size_t index = 0; index < sent.size(); ++index) {
        sent[index].CorrelId[0] = static_cast<MQBYTE>(index + 1);
        app.put(queue, sent[index], std::to_string(index));
    }
    Wanted by_correlation;
    by_correlation.descriptor.CorrelId[0] = 8;
    EXPECT_EQ(app.get(queue, by_correlation).data, "7");
    Wanted by_id;
    std::memcpy(by_id.descriptor.MsgId, sent[3].MsgId, sizeof(MQBYTE24));
    by_id.descriptor.CorrelId[0] = 5;
    EXPECT_EQ(app.get(queue, by_id).reason, MQRC_NO_MSG_AVAILABLE) << "both must match";
    by_id.descriptor.CorrelId[0] = 0;
    EXPECT_EQ(app.get(queue, by_id).data, "3");
    EXPECT_EQ(app.drain(queue), "0 1 2 4 5 6 8 9");
}

TEST_P(Messaging, AWaitEndsNoSoonerThanAsked) {
    const auto start = std::chrono::steady_clock::now();
    const Got got = app.get(queue, {MQGMO_WAIT, 50});
    EXPECT_EQ(std::tie(got.completion, got.reason), std::tuple(MQCC_FAILED, MQRC_NO_MSG_AVAILABLE));
    EXPECT_GE(std::chrono::steady_clock::now() - start, 50ms);
}

TEST_P(Messaging, AnUnlimitedWaitEndsWithTheCommitOfAMatchingMessage) {
    Wanted wanted{MQGMO_WAIT, MQWI_UNLIMITED};
    wanted.descriptor.CorrelId[0] = 1;
    auto waiting = std::async(std::launch::async, [&] { return app.get(queue, wanted); });
    Application sender{GetParam()};
    const MQHOBJ output = sender.open(queue_name);
    sender.put(output, "another's");
    MQMD descriptor = wanted.descriptor;
    sender.put(output, descriptor, "mine", MQPMO_SYNCPOINT);
    EXPECT_EQ(waiting.wait_for(30ms), std::future_status::timeout);
    sender.commit();
    EXPECT_EQ(waiting.get().data, "mine");
}

TEST_P(Messaging, BrowsingLeavesMessagesAndMovesACursor) {
    for (const char* data : {"a", "b", "c"}) {
        app.put(queue, data);
    }
    EXPECT_EQ(app.get(queue, {MQGMO_MSG_UNDER_CURSOR}).reason, MQRC_NO_MSG_UNDER_CURSOR);
    EXPECT_EQ(app.drain(queue, MQGMO_BROWSE_NEXT), "a b c");
    EXPECT_EQ(app.get(queue, {MQGMO_BROWSE_FIRST}).data, "a");
    EXPECT_EQ(app.get(queue, {MQGMO_BROWSE_NEXT}).data, "b");
    EXPECT_EQ(app.get(queue, {MQGMO_MSG_UNDER_CURSOR}).data, "b");
    EXPECT_EQ(app.drain(queue), "a c");
}

TEST_P(Messaging, TruncationRemovesAMessageOnlyIfAccepted) {
    app.put(queue, "0123456789");
    EXPECT_EQ(app.get(queue, {.room = 0}).length, 10);
    Got got = app.get(queue, {.room = 3});
    EXPECT_EQ(std::tie(got.completion, got.reason, got.length, got.data),
              std::tuple(MQCC_WARNING, MQRC_TRUNCATED_MSG_FAILED, 10, "012"));
    got = app.get(queue, {.options = MQGMO_ACCEPT_TRUNCATED_MSG, .room = 5});
    EXPECT_EQ(std::tie(got.completion, got.reason, got.length, got.data),
              std::tuple(MQCC_WARNING, MQRC_TRUNCATED_MSG_ACCEPTED, 10, "01234"));
    EXPECT_EQ(app.drain(queue), "");
}

TEST_P(Messaging, AnExpiredMessageIsNeverDelivered) {
    MQMD descriptor = new_descriptor();
    descriptor.Expiry = 1;
    app.put(queue, descriptor, "brief");
    descriptor.Expiry = 100'000;
    app.put(queue, descriptor, "lasting");
    std::this_thread::sleep_for(120ms);
    const Got got = app.get(queue);
    EXPECT_EQ(got.data, "lasting");
    EXPECT_LT(got.descriptor.Expiry, 100'000);
}

TEST_P(Messaging, ContextIsPassedOnFromAnInputHandle) {
    const MQHOBJ input = app.open(queue_name, MQOO_INPUT_SHARED | MQOO_SAVE_ALL_CONTEXT);
    const MQHOBJ output = app.open(queue_name, MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT);
    MQMD descriptor = new_descriptor();
    pad_into(descriptor.UserIdentifier, "alice");
    EXPECT_EQ(app.put(queue, descriptor, "", MQPMO_SET_ALL_CONTEXT), MQRC_NOT_OPEN_FOR_SET_ALL);
    EXPECT_EQ(app.put(output, descriptor, "", MQPMO_SET_ALL_CONTEXT), MQRC_NONE);
    app.get(input);

    descriptor = new_descriptor();
    MQPMO options{MQPMO_DEFAULT};
    options.Options = MQPMO_PASS_ALL_CONTEXT;
    options.Context = input;
    MQPUT(app.connection, output, &descriptor, &options, 0, nullptr, &completion, &reason);
    EXPECT_EQ(text(app.get(queue).descriptor.UserIdentifier), "alice");
}

TEST_P(Messaging, EverySizeAroundTheEndOfASegmentArrivesWhole) {
    for (const std::size_t around : {8, 32'208, 32'224, 64'930, 64'946}) {
        for (std::size_t size = around - 8; size < around + 8; ++size) {
            const std::string data = pattern(size);
            ASSERT_EQ(app.put(queue, data), MQRC_NONE);
            ASSERT_TRUE(app.get(queue, {.room = static_cast<MQLONG>(size)}).data == data) << size;
        }
    }
}

TEST_P(Messaging, AMessageOf100MegabytesSurvivesARestart) {
    constexpr MQLONG size = 104'857'600;
    Server server{GetParam() == Binding::tcp ? "LARGE.TCP" : "LARGE.LOCAL"};
    server.mqsc(
        "ALTER QMGR MAXMSGL(104857600)\nDEFINE QLOCAL(LARGE) MAXMSGL(104857600) DEFPSIST(YES)\n"
        "DEFINE CHANNEL(LARGE) CHLTYPE(SVRCONN) MAXMSGL(104857600)");
    const auto connect = [&] {
        MQCD channel = channel_to(server, "LARGE");
        channel.MaxMsgLength = size;
        return GetParam() == Binding::tcp
                   ? Application{channel}
                   : Application{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
    };
    const std::string data = pattern(size);
    Application sender = connect();
    const MQHOBJ output = sender.open("LARGE");
    EXPECT_EQ(sender.put(output, data + "!"),
              GetParam() == Binding::tcp ? MQRC_DATA_LENGTH_ERROR : MQRC_MSG_TOO_BIG_FOR_Q_MGR);
    ASSERT_EQ(sender.put(output, data), MQRC_NONE);
    server.kill();
    server.start();
    Application receiver = connect();
    EXPECT_TRUE(receiver.get(receiver.open("LARGE"), {.room = size}).data == data);
}

TEST_P(Messaging, AVersionOneDescriptorCarriesGroupFieldsInAnExtension) {
    MQMDE extension{MQMDE_DEFAULT};
    extension.MsgFlags = MQMF_SEGMENTATION_ALLOWED;
    extension.CodedCharSetId = 819;
    pad_into(extension.Format, MQFMT_STRING);
    const std::string data =
        std::string{reinterpret_cast<char*>(&extension), sizeof extension} + "body";
    MQMD old{MQMD_DEFAULT};
    pad_into(old.Format, MQFMT_MD_EXTENSION);
    EXPECT_EQ(app.put(queue, old, data.substr(0, 71)), MQRC_MDE_ERROR);
    ASSERT_EQ(app.put(queue, old, data), MQRC_NONE);

    Got got = app.get(queue, {MQGMO_BROWSE_FIRST});
    EXPECT_EQ(got.data, "body");
    EXPECT_EQ(text(got.descriptor.Format), "MQSTR");
    EXPECT_EQ(got.descriptor.MsgFlags, MQMF_SEGMENTATION_ALLOWED);
    EXPECT_EQ(got.options.Segmentation, MQSEG_ALLOWED);

    got = app.get(queue, {.room = 75, .descriptor = {MQMD_DEFAULT}});
    EXPECT_EQ(std::tie(got.reason, got.length), std::tuple(MQRC_TRUNCATED_MSG_FAILED, 76));
    got = app.get(queue, {.room = 76, .descriptor = {MQMD_DEFAULT}});
    ASSERT_EQ(got.reason, MQRC_NONE);
    EXPECT_EQ(text(got.descriptor.Format), "MQHMDE");
    EXPECT_EQ(got.data.substr(72), "body");
    std::memcpy(&extension, got.data.data(), sizeof extension);
    EXPECT_EQ(std::tuple(text(extension.Format), extension.CodedCharSetId, extension.MsgFlags),
              std::tuple("MQSTR", 819, MQMF_SEGMENTATION_ALLOWED));
}

}  // namespace
}  // namespace quoin::mqi_test
