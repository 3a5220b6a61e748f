// Automatic reconnection: what is restored, and what each interrupted call is told.
#include "tests/mqi/reconnection.hpp"

#include <filesystem>
#include <future>

namespace quoin::mqi_test {
namespace {

const Wanted patiently{.options = MQGMO_WAIT, .wait = 60'000};

struct Subscription {
    Subscription(const Application& app, MQLONG options, const char* name = "",
                 MQHOBJ destination = MQHO_NONE)
        : queue(destination) {
        MQSD descriptor{MQSD_DEFAULT};
        descriptor.Options = MQSO_CREATE | options;
        descriptor.ObjectString = {const_cast<char*>("dev/"), 0, 0, MQVS_NULL_TERMINATED};
        descriptor.SubName = {const_cast<char*>(name), 0, 0, MQVS_NULL_TERMINATED};
        MQSUB(app.connection, &descriptor, &queue, &handle, nullptr, &reason);
        correlation = bytes(descriptor.SubCorrelId);
    }

    MQHOBJ queue;
    MQHOBJ handle = MQHO_NONE;
    MQLONG reason = -1;
    std::string correlation;
};

MQHOBJ open_topic(Application& app) {
    MQOD topic = object_named("DEV.BASE.TOPIC");
    topic.ObjectType = MQOT_TOPIC;
    MQHOBJ handle = MQHO_NONE;
    EXPECT_EQ(app.try_open(topic, MQOO_OUTPUT, handle), MQRC_NONE);
    return handle;
}

TEST_F(Reconnection, IsDecidedByTheOptionsThenTheFileThenTheChannel) {
    struct Case {
        MQLONG option;
        std::string file;
        MQLONG channel;
        bool reconnects;
    };
    for (const Case& each :
         std::vector<Case>{{0, "", MQRCN_NO, false},
                           {0, "", MQRCN_YES, true},
                           {0, "NO", MQRCN_YES, false},
                           {0, "QMGR", MQRCN_NO, true},
                           {MQCNO_RECONNECT, "NO", MQRCN_NO, true},
                           {MQCNO_RECONNECT, "DISABLED", MQRCN_YES, false},
                           {MQCNO_RECONNECT_Q_MGR, "", MQRCN_DISABLED, false},
                           {MQCNO_RECONNECT_DISABLED, "YES", MQRCN_YES, false}}) {
        configure("DefRecon=" + each.file);
        channel.DefReconnect = each.channel;
        Application app{channel, each.option};
        relay.cut();
        EXPECT_EQ(app.try_open("Q", any_use), each.reconnects ? MQRC_NONE : MQRC_CONNECTION_BROKEN)
            << each.option << ' ' << each.file << ' ' << each.channel;
    }
}

TEST_F(Reconnection, HandlesKeepTheirMeaningThroughAKill) {
    Application app{channel, reconnectable};
    MQHOBJ closed = app.open("Q");
    const MQHOBJ stale = closed;
    const MQHOBJ first = app.open("Q", MQOO_OUTPUT | MQOO_PASS_ALL_CONTEXT | MQOO_INQUIRE);
    const MQHOBJ second = app.open("R", any_use | MQOO_SAVE_ALL_CONTEXT);
    app.close(closed);
    app.put(second, "before");
    restart();

    EXPECT_EQ(app.get(second).data, "before");
    MQMD descriptor = new_descriptor();
    MQPMO passing{MQPMO_DEFAULT};
    passing.Options = MQPMO_PASS_ALL_CONTEXT;
    passing.Context = second;
    MQLONG reason = -1;
    MQPUT(app.connection, first, &descriptor, &passing, 0, nullptr, nullptr, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    EXPECT_EQ(app.inquire(first, MQIA_CURRENT_Q_DEPTH), 1);
    EXPECT_EQ(app.put(stale, "nowhere"), MQRC_HOBJ_ERROR);
}

TEST_F(Reconnection, DynamicQueuesKeepTheirNames) {
    server.mqsc("DEFINE QMODEL(LASTING) DEFTYPE(PERMDYN) DEFPSIST(YES)");
    Application app{channel, reconnectable};
    std::array objects{object_named("SYSTEM.DEFAULT.MODEL.QUEUE"), object_named("LASTING")};
    std::array<MQHOBJ, 2> handles{};
    for (const int index : {0, 1}) {
        ASSERT_EQ(app.try_open(objects[index], any_use, handles[index]), MQRC_NONE);
        app.put(handles[index], "before");
    }
    restart();
    EXPECT_EQ(app.drain(handles[0]), "");
    EXPECT_EQ(app.drain(handles[1]), "before");
    for (const int index : {0, 1}) {
        load(text(objects[index].ObjectName), "after");
        EXPECT_EQ(app.drain(handles[index]), "after");
    }
}

TEST_F(Reconnection, SubscriptionsComeBackUnaskedAndRepeatNothing) {
    Application app{channel, reconnectable};
    Consumer events{app, MQHO_NONE};
    events.manage();
    const MQHOBJ topic = open_topic(app);
    MQMD persistent = new_descriptor();
    persistent.Persistence = MQPER_PERSISTENT;
    app.put(topic, persistent, "retained", MQPMO_RETAIN);
    const Subscription passing{app, MQSO_MANAGED};
    Subscription durable{app, MQSO_MANAGED | MQSO_DURABLE, "durable"};
    Subscription provided{app, MQSO_NONE, "", app.open("Q")};
    EXPECT_EQ(app.drain(passing.queue), "retained");
    app.close(durable.handle);
    app.close(provided.queue);
    restart();
    events.await("#2545");

    Application publisher{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
    publisher.put(open_topic(publisher), "after");
    EXPECT_EQ(app.drain(passing.queue), "after");
    EXPECT_EQ(app.drain(durable.queue), "retained after");
    const MQHOBJ queue = app.open("Q");
    EXPECT_EQ(app.get(queue).data, "retained");
    EXPECT_EQ(bytes(app.get(queue).descriptor.CorrelId), provided.correlation);
    EXPECT_EQ(app.drain(queue), "");
}

TEST_F(Reconnection, ABrokenUnitOfWorkCanOnlyBeBackedOut) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q");
    app.put(queue, "half", MQPMO_SYNCPOINT);
    relay.cut();
    EXPECT_EQ(app.put(queue, "the other half", MQPMO_SYNCPOINT), MQRC_BACKED_OUT);
    EXPECT_EQ(app.get(queue, {.options = MQGMO_SYNCPOINT}).reason, MQRC_BACKED_OUT);
    EXPECT_EQ(app.put(queue, "apart"), MQRC_NONE);
    EXPECT_EQ(app.commit(), MQRC_BACKED_OUT);

    relay.cut_at(put_reply);
    EXPECT_EQ(app.put(queue, "whole", MQPMO_SYNCPOINT), MQRC_NONE) << "nothing came before it";
    EXPECT_EQ(app.commit(), MQRC_NONE);

    app.put(queue, "undone", MQPMO_SYNCPOINT);
    relay.cut();
    EXPECT_EQ(app.back_out(), MQRC_NONE);
    EXPECT_EQ(app.put(queue, "never", MQPMO_SYNCPOINT), MQRC_NONE);
    relay.cut();
    EXPECT_EQ(app.disconnect(), MQRC_BACKED_OUT);
    EXPECT_EQ(drain("Q"), "apart whole");
}

TEST_F(Reconnection, ARepeatedPutMeetsTheNewConnectionsLimit) {
    server.mqsc("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) MAXMSGL(1000)");
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q");
    server.mqsc("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) MAXMSGL(4000)");
    relay.cut_at(put_call);
    EXPECT_EQ(app.put(queue, pattern(2000), MQPMO_SYNCPOINT), MQRC_NONE);
    app.commit();
    EXPECT_EQ(app.get(queue).data, pattern(2000));
}

TEST_F(Reconnection, AnInterruptedSubscribeDoesNotRepeatARetainedPublication) {
    Application app{channel, reconnectable};
    app.put(open_topic(app), "retained", MQPMO_RETAIN);
    const MQHOBJ queue = app.open("Q");
    relay.cut_at(subscribe_reply);
    EXPECT_EQ(Subscription(app, MQSO_NONE, "", queue).reason, MQRC_CALL_INTERRUPTED);
    EXPECT_EQ(app.drain(queue), "retained");
    relay.cut_at(subscribe_reply);
    EXPECT_EQ(app.drain(Subscription(app, MQSO_MANAGED).queue), "retained");
}

TEST_F(Reconnection, ACallWhoseOutcomeIsUnknownIsNotRepeated) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q");
    for (const int place : {put_call, put_reply}) {
        relay.cut_at(place);
        EXPECT_EQ(app.put(queue, "put"), MQRC_CALL_INTERRUPTED);
        EXPECT_EQ(drain("Q"), place == put_reply ? "put" : "");
    }
    for (const int place : {commit_call, commit_reply}) {
        app.put(queue, "committed", MQPMO_SYNCPOINT);
        relay.cut_at(place);
        EXPECT_EQ(app.commit(), MQRC_CALL_INTERRUPTED);
        EXPECT_EQ(drain("Q"), place == commit_reply ? "committed" : "");
    }
    relay.cut_at(subscribe_reply);
    EXPECT_EQ(Subscription(app, MQSO_MANAGED | MQSO_DURABLE, "once").reason, MQRC_CALL_INTERRUPTED);
}

TEST_F(Reconnection, AnOpenOrACloseIsMadeAgain) {
    server.mqsc("DEFINE QMODEL(LASTING) DEFTYPE(PERMDYN)");
    Application app{channel, reconnectable};
    MQOD made = object_named("LASTING");
    MQHOBJ handle = MQHO_NONE;
    app.try_open(made, any_use, handle);
    app.close(handle);
    relay.cut_at(open_reply);
    handle = app.open(text(made.ObjectName));
    relay.cut_at(close_reply);
    EXPECT_EQ(app.close(handle, MQCO_DELETE), MQRC_NONE);
    EXPECT_EQ(app.try_open(text(made.ObjectName), any_use), MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_F(Reconnection, AGetOutsideSyncpointLosesNothingInSilence) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q");
    load("Q", "one");
    relay.cut_at(get_reply);
    EXPECT_EQ(app.get(queue, patiently).data, "one");
    app.back_out();
    EXPECT_EQ(app.inquire(queue, MQIA_CURRENT_Q_DEPTH), 0);

    load("Q", "two");
    relay.cut_at(commit_call);
    const Got doubtful = app.get(queue);
    EXPECT_EQ(std::tuple(doubtful.completion, doubtful.reason, doubtful.data),
              std::tuple(MQCC_WARNING, MQRC_CALL_INTERRUPTED, "two"));
    EXPECT_EQ(app.get(queue, patiently).data, "two");

    // Beside the application's unit of work it cannot have one of its own.
    load("Q", "three");
    load("Q", "four");
    app.put(app.open("R"), "uncommitted", MQPMO_SYNCPOINT);
    EXPECT_EQ(app.get(queue).data, "three");
    relay.cut_at(get_reply);
    EXPECT_EQ(app.get(queue).reason, MQRC_CALL_INTERRUPTED);
    EXPECT_EQ(drain("R"), "");
}

TEST_F(Reconnection, AWaitingGetMovesToAnotherQueueManager) {
    Server other{new_name()};
    Application app{channel_at(server.address() + "," + other.address()), reconnectable};
    const MQHOBJ queue = app.open("DEV.QUEUE.1");
    auto got = std::async(std::launch::async, [&] { return app.get(queue, patiently); });
    Application there{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, other};
    there.put(there.open("DEV.QUEUE.1"), "elsewhere");
    server.kill();
    EXPECT_EQ(got.get().data, "elsewhere");
}

TEST_F(Reconnection, ToTheSameQueueManagerPassesOverOthers) {
    Server other{new_name()};
    Application app{channel_at(server.address() + "," + other.address()), MQCNO_RECONNECT_Q_MGR};
    Consumer events{app, MQHO_NONE};
    events.manage();
    const MQHOBJ queue = app.open("Q");
    server.kill();
    events.await("#2544 #2544 #2544");
    server.start();
    EXPECT_EQ(app.put(queue, "home"), MQRC_NONE);
}

TEST_F(Reconnection, ToTheSameQueueManagerRefusesANamesake) {
    Application app{channel, MQCNO_RECONNECT_Q_MGR};
    server.kill();
    std::filesystem::remove_all(std::getenv("QUOIN_DATA") + ("/qmgrs/" + server.name()));
    // Identifiers are made from the name and the second.
    std::this_thread::sleep_for(std::chrono::seconds{1});
    server.start();
    EXPECT_EQ(app.commit(), MQRC_RECONNECT_QMID_MISMATCH);
}

TEST_F(Reconnection, TakesOverFromAConnectionThatTheServerThinksAlive) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q", MQOO_INPUT_EXCLUSIVE);
    const MQHOBJ temporary = app.open("SYSTEM.DEFAULT.MODEL.QUEUE");
    load("Q", "held");
    app.get(queue, {.options = MQGMO_SYNCPOINT});
    relay.cut(false);
    EXPECT_EQ(app.commit(), MQRC_BACKED_OUT);
    EXPECT_EQ(app.get(queue, patiently).data, "held");
    EXPECT_EQ(app.put(temporary, "anew"), MQRC_NONE);
}

TEST_F(Reconnection, FollowsAnEndOnlyIfInvited) {
    Application busy{channel_at(server.address()), reconnectable};
    Application idle{channel_at(server.address()), reconnectable};
    Consumer events{idle, MQHO_NONE};
    events.manage();
    const MQHOBJ queue = busy.open("Q");
    for (const char* manner : {"-c", "-i"}) {
        auto got = std::async(std::launch::async, [&] {
            return busy.get(queue,
                            {.options = MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING, .wait = 60'000});
        });
        server.end({manner, "-r"});
        server.start();
        load("Q", manner);
        EXPECT_EQ(got.get().data, manner);
        EXPECT_EQ(idle.commit(), MQRC_NONE);
    }
    server.end({"-i"});
    server.start();
    events.await("#2009");
    EXPECT_EQ(busy.put(queue, "late"), MQRC_CONNECTION_BROKEN);
}

TEST_F(Reconnection, APlannedRestartRepeatsNoMessage) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q");
    const auto restarting_before_its_commit = [&](const std::function<MQLONG()>& call) {
        std::atomic<bool> has_ended = false;
        relay.set_trap([&](int type) {
            if (type == commit_call && !has_ended) {
                server.end({"-i", "-r"});
                has_ended = true;
            }
            return false;
        });
        auto reason = std::async(std::launch::async, call);
        wait_until([&] { return has_ended.load(); });
        relay.set_trap(nullptr);
        server.start();
        return reason.get();
    };
    load("Q", "got");
    EXPECT_EQ(restarting_before_its_commit([&] { return app.get(queue).reason; }), MQRC_NONE);

    load("Q", "consumed");
    Consumer consumer{app, queue};
    consumer.stop_after(1);
    restarting_before_its_commit([&] { return control(app, MQOP_START_WAIT); });
    EXPECT_EQ(consumer.story(), "consumed");
    EXPECT_EQ(drain("Q"), "");
}

TEST_F(Reconnection, GivesUpAfterItsTimeout) {
    configure("MQReconnectTimeout=1");
    Application app{channel_at(server.address()), reconnectable};
    server.kill();
    EXPECT_EQ(app.try_open("Q", any_use), MQRC_RECONNECT_TIMED_OUT);
    EXPECT_EQ(status_of(app, MQSTAT_TYPE_RECONNECTION_ERROR).Reason, MQRC_HOST_NOT_AVAILABLE);
    server.start();
    EXPECT_EQ(app.commit(), MQRC_RECONNECT_TIMED_OUT);
}

TEST_F(Reconnection, GivesUpOnACallThatBreaksEveryConnection) {
    configure("MQReconnectTimeout=1");
    Application app{channel, reconnectable};
    relay.set_trap([](int type) { return type == open_reply; });
    EXPECT_EQ(app.try_open("Q", any_use), MQRC_RECONNECT_TIMED_OUT);
}

TEST_F(Reconnection, FailsForAQueueThatHasGoneAndMqstatNamesIt) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q", MQOO_OUTPUT);
    EXPECT_EQ(status_of(app, MQSTAT_TYPE_RECONNECTION_ERROR).CompCode, MQCC_OK);
    relay.is_open = false;
    restart();
    server.mqsc("DELETE QLOCAL(Q)");
    relay.is_open = true;
    EXPECT_EQ(app.put(queue, "nowhere"), MQRC_RECONNECT_FAILED);
    const MQSTS status = status_of(app, MQSTAT_TYPE_RECONNECTION_ERROR);
    EXPECT_EQ(std::tuple(status.Reason, text(status.ObjectName), status.OpenOptions),
              std::tuple(MQRC_UNKNOWN_OBJECT_NAME, "Q", MQOO_OUTPUT));
}

TEST_F(Reconnection, ABackOutOrACloseThatMeetsTheLossDoesNotWait) {
    configure("ReconDelay=(600000)\n  MQReconnectTimeout=60");
    Application backing{channel, reconnectable};
    Application closing{channel, reconnectable};
    MQHOBJ queue = closing.open("Q");
    relay.is_open = false;
    relay.set_trap([](int /*type*/) { return true; });
    EXPECT_EQ(backing.back_out(), MQRC_NONE);
    EXPECT_EQ(closing.close(queue), MQRC_NONE);
}

TEST_F(Reconnection, MqstatTellsOfAsynchronousPutsInDoubt) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("DEV.QUEUE.1");
    MQMD descriptor = new_descriptor();
    descriptor.Persistence = MQPER_NOT_PERSISTENT;
    EXPECT_EQ(app.put(queue, descriptor, "before", MQPMO_ASYNC_RESPONSE), MQRC_NONE);
    relay.cut();
    app.commit();
    EXPECT_EQ(app.put(queue, descriptor, "after", MQPMO_ASYNC_RESPONSE), MQRC_NONE);
    const MQSTS status = status_of(app, MQSTAT_TYPE_ASYNC_ERROR);
    EXPECT_EQ(std::tuple(status.Reason, status.PutWarningCount, status.PutSuccessCount),
              std::tuple(MQRC_CALL_INTERRUPTED, 1, 1));
    EXPECT_EQ(status_of(app, MQSTAT_TYPE_ASYNC_ERROR).Reason, MQRC_NONE);
}

TEST_F(Reconnection, RefusesLogicalOrder) {
    Application app{channel, reconnectable};
    const MQHOBJ queue = app.open("Q");
    EXPECT_EQ(app.put(queue, "part", MQPMO_LOGICAL_ORDER), MQRC_RECONNECT_INCOMPATIBLE);
    EXPECT_EQ(app.get(queue, {.options = MQGMO_LOGICAL_ORDER}).reason, MQRC_RECONNECT_INCOMPATIBLE);
    EXPECT_EQ(Consumer(app, queue, MQGMO_LOGICAL_ORDER).manage(), MQRC_RECONNECT_INCOMPATIBLE);
}

}  // namespace
}  // namespace quoin::mqi_test
