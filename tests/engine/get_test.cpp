#include "engine/expiry.hpp"
#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using namespace std::chrono_literals;

using Get = EngineTest;
using Browse = EngineTest;
using Expiring = EngineTest;

TEST_F(Get, TakesTheHighestPriorityFirstAndOtherwiseTheOldest) {
    alter("Q", {{MQIA_DEF_PRIORITY, 5}});
    put("low", MQPMO_NONE, {.priority = 0});
    put("default");
    put("high", MQPMO_NONE, {.priority = 9});
    put("five", MQPMO_NONE, {.priority = 5});
    EXPECT_EQ(drain(), (Texts{"high", "default", "five", "low"}));
    EXPECT_EQ(reason_of(get()), Reason::no_msg_available);
}

TEST_F(Get, AFifoQueueIgnoresPriorityAndKeepsIt) {
    alter("Q", {{MQIA_MSG_DELIVERY_SEQUENCE, MQMDS_FIFO}});
    put("low", MQPMO_NONE, {.priority = 0});
    put("high", MQPMO_NONE, {.priority = 9});
    EXPECT_EQ(shown(get()), "low");
    EXPECT_EQ(get()->descriptor.priority, 9);
}

TEST_F(Get, MatchesOnEitherIdentifierOrBoth) {
    const MessageId first = put("1", MQPMO_NONE, {.correlation_id = correlation("x")}).message_id;
    const MessageId second = put("2", MQPMO_NONE, {.correlation_id = correlation("y")}).message_id;
    EXPECT_EQ(reason_of(get(0, {.message_id = first, .correlation_id = correlation("y")})),
              Reason::no_msg_available);
    put("3", MQPMO_NONE, {.priority = 9, .correlation_id = correlation("x")});
    put("4", MQPMO_NONE, {.message_id = first, .correlation_id = correlation("z")});

    EXPECT_EQ(shown(get(0, {.message_id = first, .correlation_id = correlation("z")})), "4");
    EXPECT_EQ(shown(get(0, {.message_id = second})), "2");
    EXPECT_EQ(shown(get(0, {{MQMO_MATCH_CORREL_ID}, second, correlation("x")})), "3");
    EXPECT_EQ(shown(get(0, {{MQMO_NONE}, second, correlation("y")})), "1");
}

TEST_F(Get, ATokenNamesItsMessageThroughARestart) {
    put("a", MQPMO_NONE, persistent);
    put("b", MQPMO_NONE, persistent);
    const MessageToken first = get(MQGMO_BROWSE_FIRST)->token;
    const MessageToken second = get(MQGMO_BROWSE_NEXT)->token;
    EXPECT_EQ(shown(get(0, {.options = {MQMO_MATCH_MSG_TOKEN}, .token = second})), "b");
    cut_power_and_restart();
    EXPECT_EQ(get(MQGMO_BROWSE_FIRST)->token, first);
    EXPECT_EQ(shown(get(0, {.options = {MQMO_MATCH_MSG_TOKEN}, .token = first})), "a");
}

TEST_F(Get, ATokenNeverNamesASecondMessage) {
    std::vector<MessageToken> used;
    for (const bool is_persistent : {false, false, true, true, false, true}) {
        put("twin", MQPMO_NONE, is_persistent ? persistent : message::Descriptor{});
        for (const MessageToken& token : used) {
            EXPECT_EQ(reason_of(get(0, {.options = {MQMO_MATCH_MSG_TOKEN}, .token = token})),
                      Reason::no_msg_available);
        }
        used.push_back(get().value().token);
        cut_power_and_restart();
    }
}

TEST_F(Get, TruncationLeavesTheMessageUnlessItIsAccepted) {
    put("abcdef");
    const auto failed = app->get(queue, {.buffer_length = 5});
    EXPECT_EQ(reason_of(failed), Reason::truncated_msg_failed);
    EXPECT_EQ(shown(failed), "abcde");
    EXPECT_EQ(failed->length, 6);
    EXPECT_EQ(reason_of(app->get(queue, {.buffer_length = 9, .transfer_limit = 5})),
              Reason::data_length_error);
    EXPECT_EQ(reason_of(app->get(queue, {.options = {MQGMO_BROWSE_FIRST}, .buffer_length = 6})),
              Reason::none);
    EXPECT_EQ(reason_of(app->get(queue, {.options = {MQGMO_ACCEPT_TRUNCATED_MSG}})),
              Reason::truncated_msg_accepted);
    EXPECT_EQ(depth(), 0);
}

TEST_F(Get, BadOptionsAreRefusedAndTakeNothing) {
    put("a");
    for (const std::int32_t options :
         {MQGMO_SYNCPOINT | MQGMO_NO_SYNCPOINT, MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT,
          MQGMO_BROWSE_FIRST | MQGMO_SYNCPOINT, MQGMO_SET_SIGNAL}) {
        EXPECT_EQ(reason_of(get(options)), Reason::options_error) << options;
    }
    EXPECT_EQ(reason_of(get(0, {.options = {0x100}})), Reason::match_options_error);
    EXPECT_EQ(reason_of(app->get(queue, {.options = {MQGMO_WAIT}, .wait_interval = -2})),
              Reason::wait_interval_error);
    EXPECT_EQ(reason_of(app->get(app->open("Q", MQOO_BROWSE)->handle, {})),
              Reason::not_open_for_input);
    EXPECT_EQ(
        reason_of(app->get(app->open("Q", MQOO_INPUT_SHARED)->handle, with(MQGMO_BROWSE_FIRST))),
        Reason::not_open_for_browse);
    EXPECT_EQ(depth(), 1);
}

TEST_F(Get, ADamagedMessageFailsOneGetAndThenStandsAside) {
    put("to be damaged", MQPMO_NONE, persistent);
    put("whole", MQPMO_NONE, persistent);
    cut_power_and_restart();
    const std::vector<std::string> files = rig.disk.list().value();
    for (const std::string& file : files) {
        Bytes& bytes = rig.disk.bytes_of_file(file);
        if (const auto place = text_of(bytes).find("to be damaged"); place != std::string::npos) {
            bytes[place] ^= std::byte{1};
        }
    }
    const auto refused = get();
    EXPECT_EQ(reason_of(refused), Reason::object_damaged);
    EXPECT_NE(refused.error().explanation.find(".log is damaged at offset"), std::string::npos);
    EXPECT_EQ(drain(), Texts{"whole"});
    EXPECT_EQ(depth(), 1);
    app.reset();
    must(rig.queue_manager->clear(QueueName{"Q"}));
    EXPECT_EQ(depth(), 0);
    rig.store->for_each_message([](const store::Message&) { ADD_FAILURE() << "a message leaked"; });
}

TEST_F(Browse, TheCursorKeepsItsPlaceWhenItsMessageGoes) {
    EXPECT_EQ(reason_of(get(MQGMO_MSG_UNDER_CURSOR)), Reason::no_msg_under_cursor);
    for (const auto* body : {"a", "b", "c"}) {
        put(body);
    }
    EXPECT_EQ(shown(get(MQGMO_BROWSE_NEXT)), "a");
    EXPECT_EQ(shown(get(MQGMO_BROWSE_NEXT)), "b");
    EXPECT_EQ(shown(get(MQGMO_BROWSE_MSG_UNDER_CURSOR)), "b");
    EXPECT_EQ(shown(get(MQGMO_MSG_UNDER_CURSOR, {.correlation_id = correlation("no")})), "b");
    EXPECT_EQ(reason_of(get(MQGMO_BROWSE_MSG_UNDER_CURSOR)), Reason::no_msg_under_cursor);

    put("urgent", MQPMO_NONE, {.priority = 9});
    EXPECT_EQ(shown(get(MQGMO_BROWSE_NEXT)), "c");
    EXPECT_EQ(reason_of(get(MQGMO_BROWSE_NEXT)), Reason::no_msg_available);
    EXPECT_EQ(shown(get(MQGMO_BROWSE_FIRST)), "urgent");
}

TEST_F(Browse, OnlyAnAcceptedTruncationMovesTheCursor) {
    put("a");
    put("b");
    EXPECT_EQ(reason_of(app->get(queue, {.options = {MQGMO_BROWSE_NEXT}})),
              Reason::truncated_msg_failed);
    must(app->get(queue, {.options = {MQGMO_BROWSE_NEXT | MQGMO_ACCEPT_TRUNCATED_MSG}}));
    EXPECT_EQ(shown(get(MQGMO_MSG_UNDER_CURSOR)), "a");
}

TEST_F(Expiring, AGetReportsWhatIsLeftAndNeverReturnsAnExpiredMessage) {
    put("short", MQPMO_NONE, {.expiry = 10, .persistence = Persistence::persistent});
    put("long", MQPMO_NONE, {.expiry = 50, .persistence = Persistence::persistent});
    rig.runtime.pass(999ms);
    cut_power_and_restart();
    EXPECT_EQ(get(MQGMO_BROWSE_FIRST)->descriptor.expiry, 1);
    rig.runtime.pass(1ms);
    EXPECT_EQ(depth(), 2);
    EXPECT_EQ(get()->descriptor.expiry, 40);
    EXPECT_EQ(depth(), 0);
}

TEST_F(Expiring, ASweepRemovesWhatNobodyReadsAndThenStops) {
    for (int count = 0; count < 4'500; ++count) {
        put("", MQPMO_NONE, {.expiry = 1});
    }
    put("stays");
    for (const auto time : {std::chrono::milliseconds{Expiry::sweep_interval}, 1ms}) {
        rig.runtime.pass(time);
        rig.runtime.run_until_idle();
    }
    EXPECT_EQ(depth(), 1);
    EXPECT_EQ(rig.runtime.timer_count(), 0);
}

class Waiting : public EngineTest {
protected:
    /// Another application, in a get.
    struct Waiter {
        simulation::Application app;
        std::string answer = "waiting";
    };

    Waiter& wait(std::int32_t interval, std::int32_t options = 0, const Match& match = {},
                 std::string_view name = "Q") {
        Waiter& waiter = waiters.emplace_back(simulation::Application{rig});
        GetRequest request = with(options | MQGMO_WAIT, match);
        request.wait_interval = interval;
        waiter.app.connection->get(
            waiter.app.open(name, MQOO_INPUT_SHARED | MQOO_BROWSE)->handle, request,
            [&waiter](const Outcome<Delivery>& delivery) { waiter.answer = shown(delivery); });
        return waiter;
    }

    std::deque<Waiter> waiters;
};

TEST_F(Waiting, EndsAtItsIntervalOrNeverAndDoesNotPoll) {
    const Waiter& limited = wait(250);
    const Waiter& unlimited = wait(MQWI_UNLIMITED);
    rig.runtime.pass(249ms);
    rig.runtime.run_until_idle();
    EXPECT_EQ(limited.answer, "waiting");
    rig.runtime.pass(1ms);
    rig.runtime.run_until_idle();
    EXPECT_EQ(limited.answer, "MQRC_NO_MSG_AVAILABLE");
    EXPECT_EQ(rig.runtime.timer_count(), 0);
    put("a");
    EXPECT_EQ(unlimited.answer, "a");
}

TEST_F(Waiting, AMessageGoesToWhoeverAskedForItAndThenToTheLongestWaiting) {
    const Waiter& browser = wait(1000, MQGMO_BROWSE_FIRST);
    const Waiter& first = wait(1000);
    const Waiter& second = wait(1000);
    const Waiter& particular = wait(1000, 0, {.correlation_id = correlation("mine")});
    put("reply", MQPMO_NONE, {.correlation_id = correlation("mine")});
    put("other");
    EXPECT_EQ(particular.answer, "reply");
    EXPECT_EQ(browser.answer, "other");
    EXPECT_EQ(first.answer, "other");
    EXPECT_EQ(second.answer, "waiting");
}

TEST_F(Waiting, APersistentMessageIsShownOnlyOnceItIsDurable) {
    const Waiter& waiter = wait(MQWI_UNLIMITED, MQGMO_SYNCPOINT);
    put("a", MQPMO_SYNCPOINT, persistent);
    rig.runtime.hold(Lane::log, true);
    bool committed = false;
    app->connection->commit([&](const Outcome<void>&) { committed = true; });
    rig.runtime.run_until_idle();
    EXPECT_FALSE(committed);
    EXPECT_EQ(waiter.answer, "waiting");
    EXPECT_EQ(reason_of(get()), Reason::call_in_progress);

    rig.runtime.hold(Lane::log, false);
    rig.runtime.run_until_idle();
    EXPECT_TRUE(committed);
    EXPECT_EQ(waiter.answer, "a");
}

TEST_F(Waiting, ALostConnectionTakesNoMessage) {
    Waiter& lost = wait(1000);
    lost.app.connection.reset();
    put("a");
    EXPECT_EQ(lost.answer, "waiting");
    EXPECT_EQ(drain(), Texts{"a"});
    EXPECT_EQ(rig.runtime.timer_count(), 0);
}

TEST_F(Waiting, EndsWhenGetsAreInhibitedOnTheQueueOrItsAlias) {
    define(Kind::alias_queue, "ALIAS", {{MQCA_BASE_OBJECT_NAME, "Q"}});
    const Waiter& direct = wait(MQWI_UNLIMITED);
    const Waiter& aliased = wait(MQWI_UNLIMITED, 0, {}, "ALIAS");
    alter("ALIAS", {{MQIA_INHIBIT_GET, MQQA_GET_INHIBITED}});
    EXPECT_EQ(aliased.answer, "MQRC_GET_INHIBITED");
    EXPECT_EQ(direct.answer, "waiting");
    must(app->set(queue, {{MQIA_INHIBIT_GET}, {{MQQA_GET_INHIBITED}}}));
    EXPECT_EQ(direct.answer, "MQRC_GET_INHIBITED");
}

TEST_F(Waiting, AStopLetsNoGetTakeAMessageNotEvenOneThatIsReadingIt) {
    put("on disk only", MQPMO_NONE, persistent);
    cut_power_and_restart();
    rig.runtime.hold(Lane::bodies, true);
    const Waiter& reading = wait(MQWI_UNLIMITED);
    const Waiter& idle = wait(MQWI_UNLIMITED, 0, {.correlation_id = correlation("none")});
    rig.queue_manager->refuse_gets();
    rig.runtime.hold(Lane::bodies, false);
    rig.runtime.run_until_idle();
    EXPECT_EQ(reading.answer, "MQRC_Q_MGR_STOPPING");
    EXPECT_EQ(idle.answer, "MQRC_Q_MGR_STOPPING");
    EXPECT_EQ(depth(), 1);
}

TEST_F(Waiting, QuiescingEndsOnlyThoseThatAskedForIt) {
    const Waiter& polite = wait(MQWI_UNLIMITED, MQGMO_FAIL_IF_QUIESCING);
    const Waiter& stubborn = wait(MQWI_UNLIMITED);
    rig.queue_manager->quiesce();
    EXPECT_EQ(polite.answer, "MQRC_Q_MGR_QUIESCING");
    EXPECT_EQ(reason_of(rig.queue_manager->connect({})), Reason::q_mgr_quiescing);
    EXPECT_EQ(reason_of(app->put(queue, text("x", MQPMO_FAIL_IF_QUIESCING))),
              Reason::q_mgr_quiescing);
    put("a");
    EXPECT_EQ(stubborn.answer, "a");
}

}  // namespace
}  // namespace quoin::engine
