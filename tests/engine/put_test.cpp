#include <set>

#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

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

}  // namespace
}  // namespace quoin::engine
