// Messages that are larger than their queue or their channel allows.
#include <cstdlib>
#include <filesystem>
#include <future>
#include <iostream>
#include <vector>

#include "tests/mqi/consumer.hpp"

namespace quoin::mqi_test {
namespace {

MQMD segmentable(MQLONG persistence = MQPER_PERSISTENT) {
    MQMD descriptor = new_descriptor();
    descriptor.MsgFlags = MQMF_SEGMENTATION_ALLOWED;
    descriptor.Persistence = persistence;
    return descriptor;
}

std::vector<MQLONG> offsets(Application& app, MQHOBJ queue) {
    std::vector<MQLONG> found;
    Wanted next{.options = MQGMO_BROWSE_FIRST | MQGMO_ACCEPT_TRUNCATED_MSG, .room = 0};
    for (Got got; (got = app.get(queue, next)).completion != MQCC_FAILED;) {
        found.push_back(got.descriptor.Offset);
        next.options = MQGMO_BROWSE_NEXT | MQGMO_ACCEPT_TRUNCATED_MSG;
    }
    return found;
}

FOR_EACH_BINDING(Segments);

TEST_P(Segments, FortyKibibytesOnATenKibibyteQueueAreFour) {
    const std::string channel = define("CHLTYPE(SVRCONN) MAXMSGL(40960)", "CHANNEL");
    Application own = GetParam() == Binding::tcp
                          ? Application{channel_to(Server::shared(), channel)}
                          : Application{Binding::local};
    const MQHOBJ small = own.open(define("MAXMSGL(10240)"));
    const std::string data = pattern(40'960);
    MQMD descriptor = segmentable();
    EXPECT_EQ(own.put(small, data), MQRC_MSG_TOO_BIG_FOR_Q);
    ASSERT_EQ(own.put(small, descriptor, data), MQRC_NONE);
    EXPECT_EQ(offsets(own, small), (std::vector<MQLONG>{0, 10'240, 20'480, 30'720}));

    const Got got = own.get(small, {.options = MQGMO_COMPLETE_MSG, .room = 50'000});
    EXPECT_EQ(got.reason, MQRC_NONE);
    EXPECT_TRUE(got.data == data);
    EXPECT_EQ(bytes(got.descriptor.GroupId), bytes(descriptor.GroupId));
    EXPECT_EQ(got.options.SegmentStatus, MQSS_LAST_SEGMENT);
}

TEST_P(Segments, AGroupGoesInAndComesOutInLogicalOrder) {
    MQMD descriptor = new_descriptor();
    descriptor.MsgFlags = MQMF_MSG_IN_GROUP;
    app.put(queue, descriptor, "first", MQPMO_LOGICAL_ORDER | MQPMO_NEW_MSG_ID);
    app.put(app.open(queue_name), "between");
    descriptor.MsgFlags = MQMF_LAST_MSG_IN_GROUP;
    app.put(queue, descriptor, "second", MQPMO_LOGICAL_ORDER | MQPMO_NEW_MSG_ID);
    EXPECT_EQ(descriptor.MsgSeqNumber, 2);
    EXPECT_EQ(app.drain(queue, MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE),
              "first second between");

    descriptor.MsgFlags = MQMF_MSG_IN_GROUP;
    app.put(queue, descriptor, "unfinished", MQPMO_LOGICAL_ORDER);
    EXPECT_EQ(app.close(queue), MQRC_INCOMPLETE_GROUP);
    EXPECT_EQ(queue, MQHO_UNUSABLE_HOBJ);
}

std::uintmax_t stored_bytes(const Server& server) {
    const std::filesystem::path data{std::getenv("QUOIN_DATA")};
    std::uintmax_t total = 0;
    for (const auto& file :
         std::filesystem::directory_iterator{data / "qmgrs" / server.name() / "store"}) {
        std::error_code is_renamed;
        const std::uintmax_t size = file.file_size(is_renamed);
        total += is_renamed ? 0 : size;
    }
    return total;
}

TEST(HugeMessages, ACrashInMidPutLeavesNoPieceBehind) {
    Server server{"TORN"};
    server.mqsc("ALTER QMGR MAXMSGL(104857600)\nDEFINE QLOCAL(HUGE) MAXMSGL(104857600)");
    const std::uintmax_t when_empty = stored_bytes(server);
    {
        Application app{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
        auto put = std::async(std::launch::async, [&] {
            MQMD descriptor = segmentable();
            return app.put(app.open("HUGE"), descriptor, std::string(314'572'800, 'x'));
        });
        // Files are made a little ahead of need, so by now the first segment is whole on the disk.
        wait_until([&] { return stored_bytes(server) > 190'000'000; });
        server.kill();
        ASSERT_EQ(put.get(), MQRC_CONNECTION_BROKEN);
    }
    server.start();
    Application app{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
    const MQHOBJ queue = app.open("HUGE");
    EXPECT_EQ(app.inquire(queue, MQIA_CURRENT_Q_DEPTH), 0);
    EXPECT_EQ(app.get(queue).reason, MQRC_NO_MSG_AVAILABLE);
    wait_until([&] { return stored_bytes(server) < when_empty + 100'000'000; });
}

TEST(HugeMessages, PassLocallyToAConsumerOrWithSegmentYesInBoundedMemory) {
    constexpr MQLONG size = 314'572'800;
    Server server{"HUGE"};
    server.mqsc(
        "ALTER QMGR MAXMSGL(104857600)\nDEFINE QLOCAL(HUGE) MAXMSGL(104857600)\n"
        "DEFINE CHANNEL(PLAIN) CHLTYPE(SVRCONN) MAXMSGL(104857600)\n"
        "DEFINE CHANNEL(JOINS) CHLTYPE(SVRCONN) SEGMENT(YES)");
    const auto over = [&](std::string_view name) {
        MQCD channel = channel_to(server, name);
        channel.MaxMsgLength = 104'857'600;
        return Application{channel};
    };
    const std::string data = pattern(size);
    const Wanted whole{.options = MQGMO_COMPLETE_MSG, .room = size};
    Application local{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
    Application plain = over("PLAIN");
    Application joins = over("JOINS");
    const MQHOBJ local_queue = local.open("HUGE");
    const MQHOBJ plain_queue = plain.open("HUGE");
    const MQHOBJ joins_queue = joins.open("HUGE");

    MQMD descriptor = segmentable();
    ASSERT_EQ(local.put(local_queue, descriptor, data), MQRC_NONE);
    EXPECT_EQ(plain.put(plain_queue, descriptor, data), MQRC_DATA_LENGTH_ERROR);
    EXPECT_NE(server.log().find("CHANNEL('PLAIN') CHLTYPE(SVRCONN) SEGMENT(YES)"),
              std::string::npos);
    EXPECT_EQ(plain.get(plain_queue, whole).reason, MQRC_DATA_LENGTH_ERROR);
    EXPECT_EQ(local.inquire(local_queue, MQIA_CURRENT_Q_DEPTH), 4);
    {
        Consumer consumer{plain, plain_queue, MQGMO_COMPLETE_MSG | MQGMO_SYNCPOINT};
        consumer.stop_after(1);
        EXPECT_EQ(control(plain, MQOP_START_WAIT), MQRC_NONE);
        EXPECT_TRUE(consumer.heard.at(0).data == data);
        EXPECT_EQ(local.inquire(local_queue, MQIA_CURRENT_Q_DEPTH), 0);
        plain.back_out();
    }
    EXPECT_TRUE(joins.get(joins_queue, whole).data == data);

    EXPECT_EQ(joins.put(joins_queue, pattern(5'000'000)), MQRC_DATA_LENGTH_ERROR)
        << "the channel's MAXMSGL still holds for a message that is not to be split";
    descriptor = segmentable(MQPER_NOT_PERSISTENT);
    ASSERT_EQ(joins.put(joins_queue, descriptor, data), MQRC_NONE);
    EXPECT_TRUE(local.get(local_queue, whole).data == data);

    std::cout << "The server's peak memory was " << server.peak_memory() / 1'000'000 << " MB\n";
#ifndef QUOIN_SANITIZED
    EXPECT_LT(server.peak_memory(), 512'000'000);
#endif
}

}  // namespace
}  // namespace quoin::mqi_test
