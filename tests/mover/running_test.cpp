// How channels start, keep going and end, in simulated time.
#include "tests/mover/pair.hpp"

namespace quoin::simulation {
namespace {

using Running = Pair;

TEST_F(Running, TheEndsAgreeOnTheLowerLimitsAndTheLongerHeartbeat) {
    a.define("SDR(A.B) BATCHSZ(7) MAXMSGL(90000) HBINT(20) NPMSPEED(FAST)");
    b.define("RCVR(A.B) BATCHSZ(30) MAXMSGL(50000) HBINT(45) NPMSPEED(NORMAL)");
    start(a);
    for (const Node* end : {&a, &b}) {
        ASSERT_EQ(state(*end), State::running);
        const wire::InitialData terms = end->status("A.B").terms.value();
        EXPECT_EQ(terms.batch_size, 7);
        EXPECT_EQ(terms.message_limit, 50'000);
        EXPECT_EQ(terms.heartbeat_seconds, 45);
        EXPECT_EQ(terms.capabilities & wire::capability::fast_messages, 0);
        EXPECT_EQ(terms.queue_manager.view(), end == &a ? "B" : "A");
    }
}

TEST_F(Running, EndsThatDoNotSuitEachOtherSayWhy) {
    b.define("RCVR(A.B) SEQWRAP(500)");
    start(a);
    EXPECT_THAT(last_error(a), HasSubstr("SEQWRAP is 500 at B and 999999999 at A"));

    a.define("SDR(OTHER) XMITQ(B) CONNAME(B)");
    obey(a.channels().start(ChannelName{"OTHER"}));
    EXPECT_EQ(a.status("OTHER").last_error.value().number, 9520);
    b.define("SVR(OTHER) XMITQ(IN)");
    world.run_for(60s);
    EXPECT_EQ(a.status("OTHER").last_error.value().number, 9547);
    EXPECT_EQ(a.status("OTHER").state, State::retrying);
}

TEST_F(Running, ABatchEndsAtItsSizeItsLimitOrItsInterval) {
    a.define("SDR(A.B) BATCHSZ(3) BATCHLIM(5) BATCHINT(2000)");
    start(a);
    put({"1", "2", "3", "4"});
    EXPECT_EQ(arrivals(), (Texts{"1", "2", "3"}));
    world.run_for(1999ms);
    EXPECT_EQ(arrivals(), Texts{});
    world.run_for(1ms);
    EXPECT_EQ(arrivals(), Texts{"4"});
    put({std::string(5 * 1024, 'x')});
    EXPECT_EQ(arrivals().size(), 1);
    for (const Node* end : {&a, &b}) {
        EXPECT_EQ(end->status("A.B").counts.batches, 3);
        EXPECT_EQ(end->status("A.B").committed.sequence_number, 5);
    }
}

TEST_F(Running, OnlyAFastChannelShowsNonPersistentMessagesBeforeTheBatchEnds) {
    a.define("SDR(A.B) BATCHINT(2000)");
    start(a);
    put({"fast"}, fleeting);
    EXPECT_EQ(arrivals(), Texts{"fast"});
    stop(a);
    a.define("SDR(A.B) NPMSPEED(NORMAL)");
    start(a);
    put({"normal"}, fleeting);
    EXPECT_EQ(arrivals(), Texts{});
    world.run_for(2s);
    EXPECT_EQ(arrivals(), Texts{"normal"});
}

TEST_F(Running, HeartbeatsKeepAnIdleChannelAndFindASilentOne) {
    a.define("SDR(A.B) HBINT(10)");
    b.define("RCVR(A.B) HBINT(10)");
    start(a);
    world.run_for(10min);
    EXPECT_EQ(world.network.calls.size(), 1);
    world.network.stall("A", "B");
    world.run_for(19s);
    EXPECT_EQ(state(a), State::running);
    world.run_for(1s);
    EXPECT_EQ(state(a), State::retrying);
    EXPECT_THAT(last_error(a), HasSubstr("silent for 20 seconds"));
    EXPECT_THAT(last_error(b), HasSubstr("silent for 20 seconds"));
    world.run_for(10s);
    EXPECT_EQ(world.network.open_sockets("A") + world.network.open_sockets("B"), 0);
}

TEST_F(Running, ABatchHeartbeatKeepsABatchOutOfDoubt) {
    a.define("SDR(A.B) BATCHHB(100)");
    start(a);
    world.run_for(1s);
    world.network.stall("A", "B");
    put({"1"});
    world.run_until([&] { return state(a) == State::retrying || is_in_doubt(); });
    EXPECT_FALSE(is_in_doubt());
    world.run_for(60s);
    EXPECT_EQ(arrivals(), Texts{"1"});
}

TEST_F(Running, ABatchHeartbeatMayTakeLongerThanItsInterval) {
    world.network.medium.delay = 5ms;
    a.define("SDR(A.B) BATCHHB(1) BATCHINT(20)");
    put({"1"});
    start(a);
    world.run_for(1s);
    EXPECT_EQ(arrivals(), Texts{"1"});
}

TEST_F(Running, ShortRetriesAreFollowedByLongOnesAndThenItStops) {
    a.define("SDR(A.B) SHORTRTY(2) SHORTTMR(5) LONGRTY(2) LONGTMR(100)");
    b.kill();
    start(a);
    EXPECT_EQ(state(a), State::retrying);
    world.run_for(1h);
    std::vector<std::int64_t> seconds;
    seconds.reserve(world.network.calls.size());
    for (const SteadyTime call : world.network.calls) {
        seconds.push_back(call.time_since_epoch() / 1s);
    }
    EXPECT_THAT(seconds, testing::ElementsAre(0, 5, 10, 110, 210));
    EXPECT_EQ(last_error(a), "AMQ9202E: nothing is listening at B");
    a.restart();
    b.start();
    world.run_for(1h);
    EXPECT_EQ(state(a), State::stopped);
    start(a);
    EXPECT_EQ(state(a), State::running);
    EXPECT_EQ(last_error(a), "");
}

TEST_F(Running, AChannelCutWhileItsDiskIsBusyComesBackWithoutAPause) {
    put({"1"});
    start(a);
    put({"2"});
    a.stall_disk(true);
    world.settle();
    world.network.cut("A", "B");
    world.settle();
    a.stall_disk(false);
    EXPECT_EQ(arrivals(), (Texts{"1", "2"}));
}

TEST_F(Running, AnIdleChannelEndsAndATriggerStartsItAgain) {
    a.define("SDR(A.B) DISCINT(30)");
    a.define("QLOCAL(B) TRIGGER INITQ(SYSTEM.CHANNEL.INITQ)");
    for (const char* text : {"1", "2"}) {
        put({text});
        EXPECT_EQ(arrivals(), Texts{text});
        world.run_for(29s);
        EXPECT_EQ(state(a), State::running);
        world.run_for(1s);
        EXPECT_TRUE(a.channels().statuses().empty());
        EXPECT_TRUE(b.channels().statuses().empty());
        a.restart();
        EXPECT_FALSE(a.channels().is_active(a_to_b));
    }
}

TEST_F(Running, AMessageThatComesAsTheChannelClosesStartsItAgain) {
    a.define("SDR(A.B) DISCINT(30)");
    a.define("QLOCAL(B) TRIGGER INITQ(SYSTEM.CHANNEL.INITQ)");
    start(a);
    world.run_until([&] { return state(a) == State::stopping; });
    put({"1"});
    EXPECT_EQ(arrivals(), Texts{"1"});
}

TEST_F(Running, TheInitiatorObeysTriggerDataAndLeavesAStoppedChannel) {
    a.define("QLOCAL(B) TRIGGER INITQ(SYSTEM.CHANNEL.INITQ) TRIGDATA(NONE.SUCH)");
    put({"1"});
    EXPECT_EQ(arrivals(), Texts{});
    EXPECT_THAT(a.log(), HasSubstr("B asks for 'NONE.SUCH'"));
    a.define("QLOCAL(B) TRIGDATA(A.B)");
    a.restart();
    EXPECT_EQ(arrivals(), Texts{"1"});
    stop(a);
    put({"2"});
    EXPECT_EQ(arrivals(), Texts{});
    EXPECT_EQ(objection_to(a.channels().start_initiator(QueueName{"SYSTEM.CHANNEL.INITQ"})),
              Cause::in_use);
    EXPECT_EQ(objection_to(a.channels().start_initiator(QueueName{"NONE"})), Cause::failed);
}

TEST_F(Running, AStopFinishesTheBatchUnlessItIsForced) {
    a.define("SDR(A.B) BATCHINT(60000)");
    put({"1"});
    start(a);
    EXPECT_EQ(objection_to(a.channels().start(a_to_b)), Cause::in_use);
    stop(a, {.is_forced = true});
    EXPECT_EQ(arrivals(), Texts{});
    EXPECT_EQ(a.depth("B"), 1);
    start(a);
    stop(a);
    EXPECT_EQ(arrivals(), Texts{"1"});
    EXPECT_EQ(state(a), State::stopped);
    EXPECT_EQ(last_error(b), "");
    EXPECT_EQ(objection_to(a.channels().stop(a_to_b, {})), Cause::inactive);
}

TEST_F(Running, AChannelCanBeStoppedOnAFullDisk) {
    start(a);
    b.fill_disk();
    stop(b);
    EXPECT_EQ(state(b), State::stopped);
}

TEST_F(Running, AStoppedReceiverKeepsItsSenderRetrying) {
    a.define("SDR(A.B) BATCHINT(60000)");
    put({"1"});
    start(a);
    stop(b);
    EXPECT_EQ(arrivals(), Texts{"1"});
    b.restart();
    world.run_for(60s);
    EXPECT_EQ(state(a), State::retrying);
    EXPECT_THAT(last_error(a), HasSubstr("the channel is stopped at B"));
    start(b);
    world.run_for(60s);
    EXPECT_EQ(state(a), State::running);
}

TEST_F(Running, ASenderThatIsAskedToCloseAsItStartsTakesNoMessage) {
    world.network.medium.delay = 5ms;
    put({"fast"}, fleeting);
    start(a);
    world.run_until([&] { return state(b) == State::running; });
    a.stall_disk(true);
    stop(b);
    world.run_for(5ms);
    a.stall_disk(false);
    world.run_for(1s);
    EXPECT_EQ(a.depth("B"), 1);
}

TEST_F(Running, AQuiescingQueueManagerFinishesItsBatchAndResumesAfterwards) {
    a.define("SDR(A.B) BATCHINT(1000)");
    start(a);
    for (Node* ending : {&a, &b}) {
        put({ending->host});
        world.settle();
        ending->channels().quiesce();
        EXPECT_FALSE(ending->channels().is_quiet());
        EXPECT_EQ(arrivals(), Texts{ending->host});
        EXPECT_TRUE(ending->channels().is_quiet());
        EXPECT_FALSE(is_in_doubt());
        ending->restart();
        world.run_for(60s);
        EXPECT_EQ(state(a), State::running);
    }
}

TEST_F(Running, APingNeedsNoRunningChannelAndDisturbsNone) {
    EXPECT_EQ(ping(), "");
    EXPECT_TRUE(b.channels().statuses().empty());
    start(a);
    EXPECT_EQ(ping(), "");
    EXPECT_EQ(world.network.calls.size(), 3);
    EXPECT_EQ(state(b), State::running);
    b.kill();
    EXPECT_THAT(ping(), HasSubstr("AMQ9202E"));
}

struct Pulling : Pair {
    Pulling() : Pair("SVR", "RQSTR") {}
};

TEST_F(Pulling, AServerSendsOnTheRequestersSocketAndNeitherRetries) {
    a.define("SVR(A.B) CONNAME()");
    put({"1"});
    start(b);
    EXPECT_EQ(arrivals(), Texts{"1"});
    world.network.cut("A", "B");
    world.run_for(1h);
    EXPECT_EQ(world.network.calls.size(), 1);
    EXPECT_EQ(state(b), State::inactive);
    EXPECT_THAT(last_error(b), HasSubstr("AMQ9209E"));
    EXPECT_THAT(ping(), HasSubstr("a SVR that has a CONNAME"));
}

TEST_F(Pulling, ANewRequestTakesThePlaceOfADeadOne) {
    start(b);
    world.network.strand("A", "B");
    put({"1"});
    world.settle();
    EXPECT_TRUE(is_in_doubt());
    start(b);
    EXPECT_EQ(arrivals(), Texts{"1"});
}

struct CallingBack : Pair {
    CallingBack() : Pair("SDR", "RQSTR") {}
};

TEST_F(CallingBack, ASenderSendsOnlyToItsOwnConnectionName) {
    Node& c = world.add("C");
    c.define("RQSTR(A.B) CONNAME(A)");
    put({"1"});
    start(c);
    EXPECT_EQ(arrivals(), Texts{"1"});
    EXPECT_EQ(world.network.calls.size(), 2);
    EXPECT_TRUE(c.channels().statuses().empty());
}

}  // namespace
}  // namespace quoin::simulation
