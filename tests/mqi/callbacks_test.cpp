// MQCB and MQCTL.
#include <future>

#include "tests/mqi/consumer.hpp"

namespace quoin::mqi_test {
namespace {

using namespace std::chrono_literals;

void put_all(Application& app, MQHOBJ queue, std::initializer_list<const char*> messages) {
    for (const char* data : messages) {
        EXPECT_EQ(app.put(queue, data), MQRC_NONE);
    }
}

FOR_EACH_BINDING(Callbacks);

TEST_P(Callbacks, AConsumerHearsOfItsWholeLifeAndAStopTakesNothingMore) {
    put_all(app, queue, {"a", "b", "c"});
    Consumer consumer{app, queue};
    consumer.description.Options = control_calls;
    consumer.stop_after(2);
    EXPECT_EQ(control(app, MQOP_START_WAIT, MQCTLO_NONE, &app), MQRC_NONE);
    EXPECT_EQ(app.drain(queue), "c");
    const MQHOBJ handle = queue;
    app.close(queue);
    ASSERT_EQ(consumer.story(), "register start a b stop deregister");

    const Heard& first = consumer.heard[2];
    EXPECT_EQ(first.context.CallType, MQCBCT_MSG_REMOVED);
    EXPECT_EQ(first.context.Hobj, handle);
    EXPECT_EQ(first.context.ConnectionArea, &app);
    EXPECT_EQ(first.context.DataLength, 1);
    EXPECT_EQ(text(first.options.ResolvedQName), queue_name);
    EXPECT_EQ(first.thread, std::this_thread::get_id());
    EXPECT_NE(bytes(first.descriptor.MsgId), bytes(consumer.heard[3].descriptor.MsgId));
    EXPECT_EQ(consumer.heard.back().context.Hobj, MQHO_UNUSABLE_HOBJ);
}

TEST_P(Callbacks, AConsumerIsGivenTheLatestVersionOfItsOptions) {
    app.put(queue, "abc");
    Consumer consumer{app, queue};
    consumer.options.Version = MQGMO_VERSION_1;
    consumer.stop_after(1);
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_NONE);
    ASSERT_EQ(consumer.story(), "abc");
    EXPECT_EQ(consumer.heard[0].options.Version, MQGMO_CURRENT_VERSION);
}

TEST_P(Callbacks, QueuesTakeTurnsAndACallbackMakesCalls) {
    const MQHOBJ other = app.open(define());
    const MQHOBJ copies = app.open(define());
    put_all(app, queue, {"a", "b", "c"});
    put_all(app, other, {"1", "2"});
    Consumer letters{app, queue, MQGMO_SYNCPOINT};
    Consumer digits{app, other, MQGMO_SYNCPOINT};
    digits.then = letters.then = [&](const Heard& call) {
        app.put(copies, call.data, MQPMO_SYNCPOINT);
        const bool fails = call.data == "b" && call.descriptor.BackoutCount == 0;
        EXPECT_EQ(fails ? app.back_out() : app.commit(), MQRC_NONE);
        control(app, call.data == "c" ? MQOP_STOP : MQOP_RESUME);
    };
    letters.manage();
    digits.manage();
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_NONE);
    EXPECT_EQ(letters.story(), "a b b c");
    EXPECT_EQ(app.drain(copies), "a 1 2 b c");
}

TEST_P(Callbacks, AStartedConnectionBelongsToItsOwnThreadUntilSuspended) {
    Application own{GetParam(), MQCNO_HANDLE_SHARE_NONE};
    const MQHOBJ handle = own.open(queue_name);
    Consumer consumer{own, handle};
    consumer.description.Options = control_calls;
    consumer.then = [&](const Heard&) { EXPECT_EQ(own.commit(), MQRC_NONE); };
    consumer.manage();
    EXPECT_EQ(control(own, MQOP_SUSPEND), MQRC_OPERATION_NOT_ALLOWED);
    ASSERT_EQ(control(own, MQOP_START), MQRC_NONE);
    EXPECT_EQ(own.put(handle, "x"), MQRC_HCONN_ASYNC_ACTIVE);
    EXPECT_EQ(consumer.manage(MQOP_SUSPEND), MQRC_HCONN_ASYNC_ACTIVE);
    app.put(queue, "first");
    consumer.await("first");

    EXPECT_EQ(control(own, MQOP_SUSPEND), MQRC_NONE);
    EXPECT_EQ(control(own, MQOP_START), MQRC_OPERATION_NOT_ALLOWED);
    EXPECT_EQ(own.put(handle, "second"), MQRC_NONE);
    EXPECT_EQ(own.inquire(handle, MQIA_CURRENT_Q_DEPTH), 1);
    EXPECT_EQ(control(own, MQOP_RESUME), MQRC_NONE);
    consumer.await("second");
    EXPECT_EQ(control(own, MQOP_SUSPEND), MQRC_NONE);
    EXPECT_EQ(own.disconnect(), MQRC_NONE);
    ASSERT_EQ(consumer.story(), "register start first second stop deregister");
    EXPECT_NE(consumer.heard[2].thread, std::this_thread::get_id());
    EXPECT_EQ(consumer.heard[2].thread, consumer.heard[3].thread);
}

TEST_P(Callbacks, AnyThreadMayDisconnectAStartedConnection) {
    Application own{GetParam(), MQCNO_HANDLE_SHARE_NONE};
    Consumer consumer{own, own.open(queue_name)};
    consumer.description.Options = control_calls;
    consumer.manage();
    ASSERT_EQ(control(own, MQOP_START), MQRC_NONE);
    EXPECT_EQ(std::async(std::launch::async, [&] { return own.disconnect(); }).get(), MQRC_NONE);
    EXPECT_EQ(consumer.story(), "register start stop deregister");
}

TEST_P(Callbacks, AConsumerHearsThatItsQueueIsDeleted) {
    Application creator{GetParam()};
    MQOD model = object_named(define("DEFTYPE(TEMPDYN) SHARE", "QMODEL"));
    MQHOBJ made = MQHO_NONE;
    ASSERT_EQ(creator.try_open(model, MQOO_OUTPUT, made), MQRC_NONE);
    Consumer consumer{app, app.open(text(model.ObjectName))};
    consumer.manage();
    ASSERT_EQ(control(app, MQOP_START), MQRC_NONE);
    creator.put(made, "a");
    consumer.await("a");
    creator.close(made);
    consumer.await("#");
    control(app, MQOP_STOP);
    EXPECT_EQ(consumer.story(), "a #2052");
}

TEST_P(Callbacks, StopsThatCrossMessagesLoseAndRepeatNone) {
    Consumer consumer{app, queue};
    consumer.manage();
    std::string sent;
    auto putting = std::async(std::launch::async, [&] {
        Application sender{GetParam()};
        const MQHOBJ target = sender.open(queue_name);
        for (int number = 0; number < 300; ++number) {
            MQMD descriptor = new_descriptor();
            descriptor.Persistence = number % 3 == 0 ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
            sender.put(target, descriptor, std::to_string(number));
            sent += std::to_string(number) + " ";
        }
    });
    while (putting.wait_for(0s) != std::future_status::ready) {
        ASSERT_EQ(control(app, MQOP_START), MQRC_NONE);
        std::this_thread::sleep_for(100us);
        ASSERT_EQ(control(app, MQOP_STOP), MQRC_NONE);
    }
    app.put(queue, "end");
    const std::string story = consumer.story();
    EXPECT_EQ(story + (story.empty() ? "" : " ") + app.drain(queue), sent + "end");
}

TEST_P(Callbacks, AnotherThreadEndsAWait) {
    Consumer consumer{app, queue};
    consumer.description.Options = MQCBDO_START_CALL;
    consumer.manage();
    auto waiting = std::async(std::launch::async, [&] { return control(app, MQOP_START_WAIT); });
    consumer.await("start");
    EXPECT_EQ(control(app, MQOP_SUSPEND), MQRC_NONE);
    EXPECT_EQ(waiting.get(), MQRC_CONNECTION_SUSPENDED);
    app.put(queue, "late");
    waiting = std::async(std::launch::async, [&] { return control(app, MQOP_RESUME); });
    consumer.await("late");
    EXPECT_EQ(control(app, MQOP_STOP), MQRC_NONE);
    EXPECT_EQ(waiting.get(), MQRC_NONE);
}

TEST_P(Callbacks, AnIntervalRepeatsButZeroReportsEachDryingOnce) {
    const MQHOBJ other = app.open(define());
    Consumer timed{app, queue, MQGMO_WAIT, 20};
    Consumer at_once{app, other, MQGMO_WAIT, 0};
    Consumer never{app, app.open(define())};
    timed.then = [&](const Heard&) {
        if (timed.heard.size() == 2) {
            app.put(other, "x");
        } else if (timed.heard.size() >= 4 && at_once.heard.size() >= 3) {
            control(app, MQOP_STOP);
        }
    };
    at_once.manage();
    timed.manage();
    never.manage();
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_NONE);
    EXPECT_TRUE(timed.story().starts_with("#2033 #2033 #2033 #2033")) << timed.story();
    EXPECT_EQ(timed.heard[0].context.CallType, MQCBCT_EVENT_CALL);
    EXPECT_EQ(at_once.story(), "#2033 x #2033");
    EXPECT_EQ(never.story(), "");
}

TEST_P(Callbacks, ASuspendedOrDeregisteredConsumerIsGivenNothing) {
    const MQHOBJ other = app.open(define());
    Consumer idle{app, queue};
    Consumer busy{app, other};
    busy.description.Options = control_calls;
    busy.then = [&](const Heard& call) {
        if (call.data == "1") {
            EXPECT_EQ(idle.manage(MQOP_SUSPEND), MQRC_NONE);
            app.put(queue, "stays");
        } else {
            EXPECT_EQ(busy.manage(MQOP_DEREGISTER), MQRC_NONE);
            EXPECT_EQ(busy.story(), "register start 1 2");
        }
    };
    idle.manage();
    busy.manage();
    put_all(app, other, {"1", "2", "3"});
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_CONNECTION_SUSPENDED);
    EXPECT_EQ(busy.story(), "register start 1 2 stop deregister");
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_NO_CALLBACKS_ACTIVE);
    EXPECT_EQ(idle.story() + app.drain(other), "3");
    idle.stop_after(1);
    idle.manage(MQOP_RESUME);
    control(app, MQOP_START_WAIT);
    EXPECT_EQ(idle.story(), "stays");
}

TEST_P(Callbacks, ABrowserAndAMatcherLeaveTheRest) {
    MQMD marked = new_descriptor();
    marked.CorrelId[0] = 7;
    app.put(queue, "a");
    app.put(queue, marked, "b");
    app.get(queue, {.options = MQGMO_BROWSE_FIRST});
    Consumer consumer{app, queue, MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT};
    consumer.stop_after(2);
    control(app, MQOP_START_WAIT);
    consumer.options.Options = MQGMO_NONE;
    consumer.descriptor.CorrelId[0] = 7;
    consumer.stop_after(1);
    control(app, MQOP_START_WAIT);
    ASSERT_EQ(consumer.story(), "a b b");
    EXPECT_EQ(consumer.heard[1].context.CallType, MQCBCT_MSG_NOT_REMOVED);
    EXPECT_EQ(app.drain(queue), "a");
}

TEST_P(Callbacks, AMessageThatIsTooLongStaysAndSuspendsItsConsumer) {
    app.put(queue, "abcdef");
    Consumer consumer{app, queue};
    consumer.description.MaxMsgLength = 4;
    consumer.manage();
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_CONNECTION_SUSPENDED);
    consumer.options.Options = MQGMO_ACCEPT_TRUNCATED_MSG;
    consumer.stop_after(1);
    consumer.manage(MQOP_RESUME);
    control(app, MQOP_START_WAIT);
    ASSERT_EQ(consumer.story(), "abcd#2080 abcd#2079");
    EXPECT_EQ(consumer.heard[0].context.CallType, MQCBCT_MSG_NOT_REMOVED);
    EXPECT_EQ(consumer.heard[0].context.State, MQCS_SUSPENDED_USER_ACTION);
    EXPECT_EQ(consumer.heard[1].context.DataLength, 6);
    EXPECT_EQ(app.drain(queue), "");
}

TEST_P(Callbacks, MessagesOfAnyLengthArriveWholeAndConverted) {
    Consumer consumer{app, queue, MQGMO_CONVERT};
    consumer.descriptor.CodedCharSetId = 1208;
    const std::vector<std::size_t> sizes{0, 32'151, 32'152, 32'153, 200'001};
    for (const std::size_t size : sizes) {
        app.put(queue, pattern(size));
    }
    MQMD latin = new_descriptor();
    latin.CodedCharSetId = 819;
    pad_into(latin.Format, MQFMT_STRING);
    app.put(queue, latin, "\xFC\xDF");
    consumer.stop_after(6);
    control(app, MQOP_START_WAIT);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        EXPECT_TRUE(consumer.heard.at(index).data == pattern(sizes[index])) << sizes[index];
    }
    EXPECT_EQ(consumer.heard.back().data, "üß");
}

TEST_P(Callbacks, AMessageHandleHoldsEachMessagesProperties) {
    MQCMHO how{MQCMHO_DEFAULT};
    MQHMSG handle = MQHM_NONE;
    MQCRTMH(app.connection, &how, &handle, &completion, &reason);
    std::string name = "colour";
    MQCHARV property{name.data(), 0, 0, static_cast<MQLONG>(name.size()), MQCCSI_APPL};
    MQPD details{MQPD_DEFAULT};
    MQSMPO setting{MQSMPO_DEFAULT};
    MQLONG value = 7;
    MQSETMP(app.connection, handle, &setting, &property, &details, MQTYPE_INT32, sizeof value,
            &value, &completion, &reason);
    MQPMO putting{MQPMO_DEFAULT};
    putting.Version = MQPMO_VERSION_3;
    putting.OriginalMsgHandle = handle;
    MQMD descriptor = new_descriptor();
    MQPUT(app.connection, queue, &descriptor, &putting, 3, name.data(), &completion, &reason);
    app.put(queue, "bare");

    Consumer consumer{app, queue, MQGMO_PROPERTIES_IN_HANDLE | MQGMO_WAIT};
    consumer.options.MsgHandle = handle;
    std::vector<MQLONG> found;
    consumer.then = [&](const Heard& call) {
        // Registering again leaves the message in hand alone.
        EXPECT_EQ(consumer.manage(), MQRC_NONE);
        MQIMPO asking{MQIMPO_DEFAULT};
        MQLONG type = MQTYPE_INT32;
        MQLONG length = 0;
        MQLONG got = 0;
        MQINQMP(app.connection, call.options.MsgHandle, &asking, &property, &details, &type,
                sizeof got, &got, &length, &completion, &reason);
        found.push_back(reason == MQRC_NONE ? got : reason);
        control(app, call.is_message() ? MQOP_RESUME : MQOP_STOP);
    };
    consumer.manage();
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_NONE);
    ASSERT_EQ(consumer.story(), "col bare #2033");
    EXPECT_EQ(found[0], 7);
    EXPECT_EQ(found[1], MQRC_PROPERTY_NOT_AVAILABLE);
}

TEST_P(Callbacks, InhibitionIsReportedOnceAndThenOutwaited) {
    Application other{GetParam()};
    const MQHOBJ same = other.open(queue_name);
    Consumer consumer{app, queue};
    consumer.manage();
    control(app, MQOP_START);
    other.set(same, MQIA_INHIBIT_GET, MQQA_GET_INHIBITED);
    consumer.await("#2016");
    other.put(same, "x");
    other.set(same, MQIA_INHIBIT_GET, MQQA_GET_ALLOWED);
    consumer.await("x");
    control(app, MQOP_STOP);
    EXPECT_EQ(consumer.story(), "#2016 x");
    EXPECT_EQ(consumer.heard[0].context.State, MQCS_SUSPENDED_TEMPORARY);
}

TEST_P(Callbacks, ACallbackMayDisconnect) {
    put_all(app, queue, {"a", "b"});
    Consumer consumer{app, queue, MQGMO_SYNCPOINT};
    consumer.description.Options = control_calls;
    consumer.then = [&](const Heard&) { EXPECT_EQ(app.disconnect(), MQRC_NONE); };
    consumer.manage();
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_NONE);
    EXPECT_EQ(consumer.story(), "register start a stop deregister");
    Application other{GetParam()};
    EXPECT_EQ(other.drain(other.open(queue_name)), "b");
}

TEST_P(Callbacks, ALostServerIsToldToTheEventHandlerAndInStopCalls) {
    Server server{"LOST"};
    Application own{GetParam(), MQCNO_HANDLE_SHARE_BLOCK, server};
    Consumer consumer{own, own.open("DEV.QUEUE.1")};
    Consumer events{own, MQHO_NONE};
    consumer.description.Options = MQCBDO_STOP_CALL;
    consumer.manage();
    events.manage();
    control(own, MQOP_START);
    server.kill();
    consumer.await("stop");
    EXPECT_EQ(control(own, MQOP_STOP), MQRC_NONE);
    EXPECT_EQ(events.story() + " " + consumer.story(), "#2009 stop#2009");
    EXPECT_EQ(events.heard[0].context.State, MQCS_STOPPED);
    EXPECT_EQ(control(own, MQOP_START), MQRC_CONNECTION_BROKEN);
}

TEST_P(Callbacks, QuiescingIsToldToThoseWhoAsk) {
    Server server{"ENDING"};
    Application own{GetParam(), MQCNO_HANDLE_SHARE_BLOCK, server};
    Consumer consumer{own, own.open("DEV.QUEUE.1"), MQGMO_FAIL_IF_QUIESCING};
    Consumer events{own, MQHO_NONE};
    consumer.description.Options = MQCBDO_START_CALL;
    consumer.manage();
    events.manage();
    auto waiting = std::async(std::launch::async, [&] { return control(own, MQOP_START_WAIT); });
    consumer.await("start");
    server.quiesce();
    EXPECT_EQ(waiting.get(), MQRC_Q_MGR_QUIESCING);
    EXPECT_EQ(events.story() + " " + consumer.story(), "#2161 start #2161");
    EXPECT_EQ(control(own, MQOP_START, MQCTLO_FAIL_IF_QUIESCING), MQRC_Q_MGR_QUIESCING);
    server.kill();
}

TEST_P(Callbacks, BadArgumentsAreRefusedAtOnce) {
    const auto refusal = [&](auto spoil, MQLONG operation = MQOP_REGISTER) {
        Consumer consumer{app, queue};
        spoil(consumer);
        return consumer.manage(operation);
    };
    const auto as_it_is = [](Consumer&) {};
    EXPECT_EQ(refusal(as_it_is, MQOP_START), MQRC_OPERATION_ERROR);
    EXPECT_EQ(refusal(as_it_is, MQOP_RESUME), MQRC_CALLBACK_NOT_REGISTERED);
    EXPECT_EQ(refusal([](auto& it) { it.description.Version = 2; }), MQRC_CBD_ERROR);
    EXPECT_EQ(refusal([](auto& it) { it.description.Options = 2; }), MQRC_CBD_OPTIONS_ERROR);
    EXPECT_EQ(refusal([](auto& it) { it.description.CallbackType = 0; }), MQRC_CALLBACK_TYPE_ERROR);
    EXPECT_EQ(refusal([](auto& it) { it.description.MaxMsgLength = -2; }),
              MQRC_MAX_MSG_LENGTH_ERROR);
    EXPECT_EQ(refusal([](auto& it) { it.description.CallbackFunction = nullptr; }),
              MQRC_CALLBACK_ROUTINE_ERROR);
    EXPECT_EQ(refusal([](auto& it) { it.options.Options = MQGMO_SYNCPOINT | MQGMO_BROWSE_NEXT; }),
              MQRC_OPTIONS_ERROR);
    EXPECT_EQ(Consumer(app, queue, MQGMO_UNLOCK).manage(), MQRC_OPTIONS_ERROR);
    EXPECT_EQ(Consumer(app, 999).manage(), MQRC_HOBJ_ERROR);
    EXPECT_EQ(Consumer(app, app.open(queue_name, MQOO_OUTPUT)).manage(), MQRC_NOT_OPEN_FOR_INPUT);
    EXPECT_EQ(control(app, MQOP_START | MQOP_STOP), MQRC_OPERATION_ERROR);
    MQCTL(app.connection, MQOP_START, nullptr, &completion, &reason);
    EXPECT_EQ(reason, MQRC_CTLO_ERROR);
}

TEST(WaitingConsumers, AreKeptByHeartbeats) {
    Server::shared().mqsc("DEFINE CHANNEL(BEATS) CHLTYPE(SVRCONN) HBINT(1)\nDEFINE QLOCAL(BEATS)");
    MQCD channel = channel_to(Server::shared(), "BEATS");
    channel.HeartbeatInterval = 1;
    Application app{channel};
    Consumer consumer{app, app.open("BEATS"), MQGMO_WAIT, 3200};
    consumer.stop_after(1);
    EXPECT_EQ(control(app, MQOP_START_WAIT), MQRC_NONE);
    EXPECT_EQ(consumer.story(), "#2033");
}

}  // namespace
}  // namespace quoin::mqi_test
