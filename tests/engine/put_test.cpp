#include <set>

#include <gmock/gmock.h>

#include "message/delay_header.hpp"
#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

using Put = EngineTest;
using Context = EngineTest;

TEST_F(Put, MakesAMessageIdOnlyWhenAskedAndLeavesTheCorrelationIdAlone) {
    const MessageId own = MessageId::from(bytes_of("own"));
    const auto made = put("a", MQPMO_NONE, {.correlation_id = correlation("c")});
    EXPECT_EQ(text_of(made.message_id.bytes).substr(0, 16), "AMQ QM1         ");
    EXPECT_EQ(made.correlation_id, correlation("c"));
    EXPECT_EQ(get()->descriptor.message_id, made.message_id);
    EXPECT_EQ(put("b", MQPMO_NONE, {.message_id = own}).message_id, own);
    EXPECT_NE(put("c", MQPMO_NEW_MSG_ID, {.message_id = own}).message_id, own);
    EXPECT_TRUE(put("d").correlation_id.is_none());
    EXPECT_FALSE(put("e", MQPMO_NEW_CORREL_ID).correlation_id.is_none());
    EXPECT_FALSE(app->put_one("Q", text("f"))->descriptor.message_id.is_none());
}

TEST_F(Put, MessageIdsAreUniqueAcrossRestartsWithAClockThatStandsStill) {
    std::set<MessageId> ids;
    for (int life = 0; life < 4; ++life) {
        EXPECT_TRUE(ids.insert(put("a").message_id).second);
        cut_power_and_restart();
    }
}

TEST_F(Put, PersistenceIsFixedAtThePut) {
    alter("Q", {{MQIA_DEF_PERSISTENCE, MQPER_PERSISTENT}});
    EXPECT_EQ(put("default yes").persistence, Persistence::as_queue_default);
    put("explicit no", MQPMO_NONE, {.persistence = Persistence::not_persistent});
    alter("Q", {{MQIA_DEF_PERSISTENCE, MQPER_NOT_PERSISTENT}});
    put("default no");
    put("explicit yes", MQPMO_NONE, persistent);
    cut_power_and_restart();
    EXPECT_EQ(get(MQGMO_BROWSE_FIRST)->descriptor.persistence, Persistence::persistent);
    EXPECT_EQ(drain(), (Texts{"default yes", "explicit yes"}));
}

TEST_F(Put, FillsInTheCodePageAndTheReplyQueueManager) {
    put("a");
    const auto descriptor = get()->descriptor;
    EXPECT_EQ(descriptor.ccsid, 1208);
    EXPECT_EQ(descriptor.reply_queue_manager.view(), "QM1");
}

TEST_F(Put, LimitsHoldExactlyAndExplainThemselves) {
    alter("Q", {{MQIA_MAX_Q_DEPTH, 2}, {MQIA_MAX_MSG_LENGTH, 4}});
    const auto too_long = app->put(queue, text("12345"));
    EXPECT_EQ(reason_of(too_long), Reason::msg_too_big_for_q);
    EXPECT_TRUE(too_long.error().explanation.ends_with("ALTER QLOCAL('Q') MAXMSGL(5)"));
    put("1234");
    put("", MQPMO_SYNCPOINT);
    EXPECT_EQ(reason_of(app->put(queue, text(""))), Reason::q_full);

    alter("Q", {{MQIA_MAX_Q_DEPTH, 9}, {MQIA_MAX_MSG_LENGTH, 99'999}});
    alter("QM1", {{MQIA_MAX_MSG_LENGTH, 32'768}});
    put(std::string(32'768, 'x'));
    EXPECT_EQ(reason_of(app->put(queue, text(std::string(32'769, 'x')))),
              Reason::msg_too_big_for_q_mgr);
    EXPECT_EQ(depth(), 3);
}

TEST_F(Put, ABadDescriptorGetsItsOwnReason) {
    const std::initializer_list<std::pair<message::Descriptor, Reason>> cases{
        {{.report = 0x10000000}, Reason::report_options_error},
        {{.report = MQRO_COA}, Reason::missing_reply_to_q},
        {{.type = MQMT_REQUEST}, Reason::missing_reply_to_q},
        {{.type = 0}, Reason::msg_type_error},
        {{.expiry = 0}, Reason::expiry_error},
        {{.expiry = -2}, Reason::expiry_error},
        {{.feedback = -1}, Reason::feedback_error},
        {{.priority = -2}, Reason::priority_error},
        {{.persistence = Persistence{3}}, Reason::persistence_error},
        {{.group = {.flags = 0x100}}, Reason::msg_flags_error},
    };
    for (const auto& [descriptor, reason] : cases) {
        EXPECT_EQ(reason_of(app->put(queue, text("x", MQPMO_NONE, descriptor))), reason);
    }
    EXPECT_EQ(depth(), 0);
}

TEST_F(Put, BadOptionsAndHandlesAreRefused) {
    for (const std::int32_t options :
         {MQPMO_SYNCPOINT | MQPMO_NO_SYNCPOINT, MQPMO_NO_CONTEXT | MQPMO_DEFAULT_CONTEXT, 1,
          MQPMO_ALTERNATE_USER_AUTHORITY}) {
        EXPECT_EQ(reason_of(app->put(queue, text("x", options))), Reason::options_error);
    }
    for (const std::int32_t handle : {-1, 0, 1, 3, 4, INT32_MAX, INT32_MIN}) {
        EXPECT_EQ(reason_of(app->put(HandleId{handle}, text("x"))), Reason::hobj_error);
    }
    EXPECT_EQ(reason_of(app->put(app->open("Q", MQOO_BROWSE)->handle, text("x"))),
              Reason::not_open_for_output);
}

TEST_F(Put, APriorityAboveNineIsKeptAndQueuedAsNine) {
    put("nine", MQPMO_NONE, {.priority = 9});
    EXPECT_EQ(reason_of(app->put(queue, text("twelve", MQPMO_NONE, {.priority = 12}))),
              Reason::priority_exceeds_maximum);
    EXPECT_EQ(shown(get()), "nine");
    EXPECT_EQ(get()->descriptor.priority, 12);
}

const message::Descriptor forged{
    .identity = {.user = UserName{"mallory"}},
    .origin = {.application_name = ApplicationName{"forger"}},
};

TEST_F(Context, IsTheQueueManagersOwnByDefault) {
    rig.runtime.pass(std::chrono::milliseconds{3'723'450});
    const auto returned = put("a", MQPMO_NONE, forged);
    EXPECT_EQ(returned.identity.user.view(), "alice");
    EXPECT_EQ(returned.origin.application_name.view(), "test");
    EXPECT_EQ(returned.origin.date.view(), "20300102");
    EXPECT_EQ(returned.origin.time.view(), "01020345");
    EXPECT_EQ(get()->descriptor.origin, returned.origin);
    EXPECT_EQ(put("b", MQPMO_NO_CONTEXT, forged).identity, message::IdentityContext{});
}

TEST_F(Context, IsSetOrPassedOnlyThroughAHandleOpenedForThat) {
    for (const auto& [option, reason] :
         {std::pair{MQPMO_SET_ALL_CONTEXT, Reason::not_open_for_set_all},
          std::pair{MQPMO_SET_IDENTITY_CONTEXT, Reason::not_open_for_set_ident},
          std::pair{MQPMO_PASS_ALL_CONTEXT, Reason::not_open_for_pass_all},
          std::pair{MQPMO_PASS_IDENTITY_CONTEXT, Reason::not_open_for_pass_ident}}) {
        EXPECT_EQ(reason_of(app->put(queue, text("x", option, forged))), reason);
    }
    queue = app->open("Q", MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT)->handle;
    EXPECT_EQ(put("a", MQPMO_SET_ALL_CONTEXT, forged).origin, forged.origin);
    const auto identity_only = put("b", MQPMO_SET_IDENTITY_CONTEXT, forged);
    EXPECT_EQ(identity_only.identity, forged.identity);
    EXPECT_EQ(identity_only.origin.application_name.view(), "test");
}

TEST_F(Context, PassesFromTheLastDestructiveGet) {
    must(app->put_one("Q", text("a", MQPMO_SET_ALL_CONTEXT, forged)));
    const HandleId input =
        app->open("Q", MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_SAVE_ALL_CONTEXT)->handle;
    PutRequest passing = text("b", MQPMO_PASS_ALL_CONTEXT);
    passing.context = queue;
    EXPECT_EQ(reason_of(app->put_one("Q", passing)), Reason::context_handle_error);
    passing.context = input;
    EXPECT_EQ(reason_of(app->put_one("Q", passing)), Reason::context_not_available);

    must(app->get(input, with(MQGMO_NONE)));
    EXPECT_EQ(app->put_one("Q", passing)->descriptor.origin, forged.origin);
    passing.options = {MQPMO_PASS_IDENTITY_CONTEXT};
    const auto passed = app->put_one("Q", passing)->descriptor;
    EXPECT_EQ(passed.identity, forged.identity);
    EXPECT_NE(passed.origin, forged.origin);

    must(app->get(input, with(MQGMO_BROWSE_FIRST)));
    EXPECT_EQ(reason_of(app->put_one("Q", passing)), Reason::context_not_available);
}

class Delay : public EngineTest {
protected:
    static constexpr std::string_view waiting = "SYSTEM.DDELAY.LOCAL.QUEUE";

    Outcome<Accepted> put_later(std::chrono::milliseconds delay, std::string_view body,
                                const message::Descriptor& descriptor = persistent,
                                std::int32_t options = MQPMO_NONE) {
        PutRequest request = text(body, options, descriptor);
        request.delay = delay;
        return app->put(queue, request);
    }

    void pass(std::chrono::microseconds time) {
        rig.runtime.pass(time);
        rig.runtime.run_until_idle();
    }

    [[nodiscard]] std::ptrdiff_t lines_with(const std::string& words) const {
        return std::ranges::count_if(rig.diagnostics.lines, [&](const std::string& line) {
            return line.find(words) != std::string::npos;
        });
    }
};

TEST_F(Delay, AMessageArrivesAtItsTimeAndAsItWasPut) {
    message::Descriptor given{.expiry = 100, .format = message::Format{"OWN"}, .priority = 7};
    given.correlation_id = correlation("mine");
    must(put_later(std::chrono::milliseconds::max(), "never"));
    must(put_later(3s, "later", given));
    must(put_later(1s, "sooner"));
    const MessageId identifier = put("at once", MQPMO_NONE, given).message_id;
    message::Descriptor expected = get(MQGMO_NONE, {.message_id = identifier})->descriptor;
    pass(999'999us);
    EXPECT_EQ(depth(), 0);
    pass(1us);
    EXPECT_EQ(drain(), Texts{"sooner"});
    pass(2s);
    const Delivery later = get().value();
    expected.message_id = later.descriptor.message_id;
    expected.expiry = 70;
    EXPECT_EQ(later.descriptor, expected);
    EXPECT_EQ(shown(later), "later");
    EXPECT_EQ(depth(waiting), 1);
}

TEST_F(Delay, FollowsTheTimeOfDay) {
    must(put_later(1h, "a"));
    rig.runtime.set_wall_time(rig.runtime.wall_time() + 1h);
    pass(10s);
    EXPECT_EQ(drain(), Texts{"a"});
    must(put_later(1s, "b"));
    rig.runtime.set_wall_time(rig.runtime.wall_time() - 1h);
    pass(59min);
    EXPECT_EQ(depth(), 0);
}

TEST_F(Delay, IsJudgedByItsTargetAndByTheQueueWhereItWaits) {
    alter("Q", {{MQIA_MAX_MSG_LENGTH, 4}});
    alter(waiting, {{MQIA_MAX_MSG_LENGTH, 4}, {MQIA_MAX_Q_DEPTH, 1}});
    EXPECT_EQ(reason_of(put_later(1s, "12345")), Reason::msg_too_big_for_q);
    EXPECT_EQ(reason_of(put_later(1s, "a", {.group = {.flags = MQMF_MSG_IN_GROUP}})),
              Reason::options_error);
    must(put_later(1s, "1234"));
    EXPECT_EQ(reason_of(put_later(1s, "more")), Reason::q_full);
    pass(1s);
    EXPECT_EQ(drain(), Texts{"1234"});
    alter(waiting, {{MQIA_INHIBIT_PUT, 1}});
    EXPECT_EQ(reason_of(put_later(1s, "a")), Reason::put_inhibited);
    must(rig.queue_manager->remove(Family::queue, waiting, Purge::no));
    EXPECT_THAT(put_later(1s, "a").error().explanation, HasSubstr("DEFINE QLOCAL"));
}

TEST_F(Delay, ReportsTellOfTheArrivalOrTheExpiry) {
    message::Descriptor asking{.report = MQRO_COA | MQRO_EXPIRATION, .reply_queue = QueueName{"Q"}};
    must(put_later(2s, "a", asking));
    asking.expiry = 10;
    must(put_later(3s, "b", asking));
    pass(1s);
    EXPECT_EQ(depth(), 0);
    pass(2s);
    for (const std::int32_t feedback : {MQFB_NONE, MQFB_COA, MQFB_EXPIRATION}) {
        EXPECT_EQ(get()->descriptor.feedback, feedback);
    }
    EXPECT_EQ(depth() + depth(waiting), 0);
}

TEST_F(Delay, AMessageThatCannotMoveStaysAndIsLoggedOnce) {
    must(put_later(1s, "a"));
    alter("Q", {{MQIA_MAX_Q_DEPTH, 0}});
    for (int round = 0; round < 5; ++round) {
        pass(1min);
    }
    EXPECT_EQ(lines_with("stays on"), 1);
    alter("Q", {{MQIA_MAX_Q_DEPTH, 1}});
    pass(1min);
    EXPECT_EQ(drain(), Texts{"a"});
}

TEST_F(Delay, AFullDiskOnlyPutsTheMoveOff) {
    must(put_later(1s, "wanted"));
    rig.runtime.run_until_idle();
    rig.disk.capacity = rig.disk.used_bytes();
    while (app->put(queue, text(std::string(10'000, 'x'), MQPMO_NONE, persistent))) {
    }
    pass(1s);
    EXPECT_EQ(lines_with("stays on"), 1);
    drain();
    rig.disk.capacity.reset();
    pass(1min);
    pass(1min);
    EXPECT_EQ(drain(), Texts{"wanted"});
}

TEST_F(Delay, IsCalledADeadLetterOnlyWhenItIsOne) {
    must(put_later(1s, "unwanted"));
    rig.runtime.run_until_idle();
    alter("QM1", {{MQCA_DEAD_LETTER_Q_NAME, std::string{"SYSTEM.DEAD.LETTER.QUEUE"}}});
    alter("Q", {{MQIA_MAX_MSG_LENGTH, 1}});
    rig.disk.capacity = rig.disk.used_bytes();
    const auto filler = text(std::string(10'000, 'x'), MQPMO_NONE, persistent);
    while (app->put_one("SYSTEM.DEFAULT.LOCAL.QUEUE", filler)) {
    }
    pass(1s);
    EXPECT_EQ(lines_with("goes to the dead-letter queue"), 0);
    rig.disk.capacity.reset();
    pass(1min);
    pass(1min);
    EXPECT_EQ(lines_with("goes to the dead-letter queue"), 1);
}

TEST_F(Delay, WhatAnotherProgramPutsThereOrTakesAwayDoesNoHarm) {
    must(put_later(1s, "cleared"));
    must(rig.queue_manager->clear(QueueName{waiting}));
    const message::Descriptor due{.correlation_id =
                                      message::correlation_id_for(rig.runtime.wall_time())};
    must(app->put_one(waiting, text("no header", MQPMO_NONE, due)));
    must(app->put_one(waiting, text("no time")));
    must(put_later(2s, "good"));
    pass(2s);
    EXPECT_EQ(drain(), Texts{"good"});
    EXPECT_EQ(depth(waiting), 2);
}

TEST_F(Delay, ACrashAtAnyStepLeavesEachMessageOnce) {
    struct Crash {};
    const Texts bodies{"a", std::string(40'000, 'b'), "c"};
    int crash_step = 0;
    for (bool has_finished = false; !has_finished;) {
        for (const std::string& body : bodies) {
            must(put_later(1s, body));
        }
        must(put_later(1s, "uncommitted", persistent, MQPMO_SYNCPOINT));
        cut_power_and_restart();
        rig.runtime.run_until_idle();
        rig.disk.on_step = [steps = ++crash_step]() mutable {
            if (--steps == 0) {
                throw Crash{};
            }
        };
        try {
            pass(1s);
            has_finished = true;
        } catch (const Crash&) {
            has_finished = false;
        }
        rig.disk.on_step = [] {};
        cut_power_and_restart();
        pass(1s);
        ASSERT_EQ(drain(), bodies) << "after a crash at step " << crash_step;
        ASSERT_EQ(depth(waiting), 0);
    }
    EXPECT_GT(crash_step, 3);
}

}  // namespace
}  // namespace quoin::engine
