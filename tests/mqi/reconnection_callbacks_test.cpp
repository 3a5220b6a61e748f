// Automatic reconnection: what consumers and the event handler are told, and what they may do.
#include "tests/mqi/reconnection.hpp"

namespace quoin::mqi_test {
namespace {

TEST_F(Reconnection, TheEventHandlerIsToldAndSetsTheDelays) {
    configure("ReconDelay=(600000)(700000,50)");
    Application app{channel, MQCNO_RECONNECT};
    Consumer events{app, MQHO_NONE};
    std::vector<MQLONG> causes;
    events.reconnect_delay = MQRD_NO_DELAY;
    events.then = [&](const Heard& call) {
        causes.push_back(status_of(app, MQSTAT_TYPE_RECONNECTION).Reason);
        EXPECT_EQ(app.try_open("Q", any_use), MQRC_CALL_IN_PROGRESS) << call.context.Reason;
        relay.is_open = causes.size() >= 3;
    };
    events.manage();
    relay.cut();
    EXPECT_EQ(app.try_open("Q", any_use), MQRC_NONE);
    ASSERT_EQ(events.story(), "#2544 #2544 #2544 #2545");
    EXPECT_EQ(causes, (std::vector<MQLONG>{2009, 2009, 2009, MQRC_NONE}));
    EXPECT_EQ(events.heard[0].context.ReconnectDelay, 600'000);
    EXPECT_NEAR(events.heard[2].context.ReconnectDelay, 700'025, 25);

    events.then = nullptr;
    events.reconnect_delay = MQRD_NO_RECONNECT;
    relay.cut();
    EXPECT_EQ(app.commit(), MQRC_RECONNECT_FAILED);
    EXPECT_TRUE(events.story().ends_with("#2545 #2544 #2548")) << events.story();
}

TEST_F(Reconnection, TheEventHandlerCannotEndAUnitOfWorkBehindItsOwnersBack) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q");
    Consumer events{app, MQHO_NONE};
    events.then = [&](const Heard&) { EXPECT_EQ(app.back_out(), MQRC_CALL_IN_PROGRESS); };
    events.manage();
    app.put(queue, "debit", MQPMO_SYNCPOINT);
    relay.cut();
    EXPECT_EQ(app.put(queue, "credit", MQPMO_SYNCPOINT), MQRC_BACKED_OUT);
    EXPECT_EQ(app.commit(), MQRC_BACKED_OUT);
    EXPECT_EQ(drain("Q"), "");
}

TEST_F(Reconnection, AProgramCanEndDuringAnOutage) {
    configure("ReconDelay=(600000)");
    Application app{channel, reconnectable};
    MQHOBJ queue = app.open("Q");
    Consumer events{app, MQHO_NONE};
    Consumer consumer{app, queue};
    events.manage();
    consumer.manage();
    control(app, MQOP_START);
    server.kill();
    events.await("#2544");
    EXPECT_EQ(control(app, MQOP_STOP), MQRC_NONE);
    EXPECT_EQ(app.back_out(), MQRC_NONE);
    EXPECT_EQ(app.close(queue), MQRC_NONE);
    EXPECT_EQ(app.disconnect(), MQRC_NONE);
}

TEST_F(Reconnection, TheEventHandlerMayDisconnectWhileAConsumerIsBeingReplaced) {
    Application app{channel, reconnectable};
    Consumer events{app, MQHO_NONE};
    Consumer consumer{app, app.open("Q")};
    consumer.description.Options = MQCBDO_DEREGISTER_CALL;
    events.then = [&](const Heard&) { app.disconnect(); };
    events.manage();
    consumer.manage();
    relay.set_trap([](int /*type*/) { return true; });
    EXPECT_EQ(consumer.manage(), MQRC_CONNECTION_BROKEN);
    EXPECT_EQ(consumer.story(), "deregister");
}

TEST_F(Reconnection, SuspendedConsumersEndOnlyAfterTheEventHandlerThatDisconnects) {
    Application app{channel, reconnectable};
    Consumer events{app, MQHO_NONE};
    Consumer consumer{app, app.open("Q")};
    consumer.description.Options = MQCBDO_STOP_CALL;
    events.then = [&](const Heard&) {
        app.disconnect();
        std::this_thread::sleep_for(std::chrono::milliseconds{100});
        EXPECT_EQ(consumer.story(), "") << "two callbacks ran at once";
    };
    events.manage();
    consumer.manage();
    control(app, MQOP_START);
    control(app, MQOP_SUSPEND);
    relay.set_trap([](int /*type*/) { return true; });
    EXPECT_EQ(app.commit(), MQRC_CONNECTION_BROKEN);
    EXPECT_EQ(consumer.story(), "stop");
}

TEST_F(Reconnection, ConsumersGoOnAndLoseNoMessageInFlight) {
    Application app{channel, reconnectable};
    MQHOBJ closed = app.open("R");
    Consumer consumer{app, app.open("Q")};
    app.close(closed);
    consumer.description.Options = MQCBDO_START_CALL | MQCBDO_STOP_CALL;
    consumer.manage();
    control(app, MQOP_START);
    restart();
    load("Q", "one");
    consumer.await("one");
    relay.cut_at(pushed_message);
    load("Q", "two");
    consumer.await("two");
    control(app, MQOP_STOP);
    app.back_out();
    EXPECT_EQ(consumer.story(), "start one two stop");
    EXPECT_EQ(drain("Q"), "");
}

TEST_F(Reconnection, AConsumerHearsOfAPossibleLossAndOfTheEnd) {
    Application app{channel, reconnectable};
    Consumer consumer{app, app.open("Q")};
    consumer.manage();
    app.put(app.open("R"), "uncommitted", MQPMO_SYNCPOINT);
    consumer.then = [&](const Heard& call) {
        if (call.context.Reason == MQRC_CALL_INTERRUPTED) {
            restart();
            server.mqsc("DELETE QLOCAL(R)");
        }
    };
    load("Q", "one");
    relay.cut_at(pushed_message);
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_RECONNECT_FAILED);
    EXPECT_EQ(consumer.story(), "#2549 #2548");
}

}  // namespace
}  // namespace quoin::mqi_test
