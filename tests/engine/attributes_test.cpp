// Attributes that decide where a message goes, and whether it is kept.
#include <cmqcfc.h>
#include <gmock/gmock.h>

#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Effects : public EngineTest {
protected:
    std::vector<Delivery> browse(std::string_view name) {
        const HandleId handle = app->open(name, MQOO_BROWSE).value().handle;
        std::vector<Delivery> found;
        while (auto next = app->get(handle, with(MQGMO_BROWSE_NEXT | MQGMO_NO_PROPERTIES))) {
            found.push_back(std::move(*next));
        }
        must(app->close(handle));
        return found;
    }

    Texts bodies(std::string_view name) {
        Texts found;
        std::ranges::transform(browse(name), std::back_inserter(found), shown);
        return found;
    }

    /// The alias of this name publishes on `topic`.
    void define_topic(const std::string& name, const std::string& topic, std::int32_t cap,
                      const std::string& custom = {}) {
        define(Kind::topic, name,
               {{MQCA_TOPIC_STRING, topic}, {MQIA_CAP_EXPIRY, cap}, {MQCA_CUSTOM, custom}});
        define(Kind::alias_queue, name,
               {{MQIA_BASE_TYPE, MQOT_TOPIC}, {MQCA_BASE_OBJECT_NAME, name}});
    }

    void subscribe(const std::string& destination) {
        define(Kind::subscription, destination,
               {{MQCA_TOPIC_STRING, "t/#"}, {MQCACF_DESTINATION, destination}});
    }

    void define_remote(std::string_view name, const std::string& target, const std::string& owner) {
        define(Kind::remote_queue, name,
               {{MQCA_REMOTE_Q_NAME, target}, {MQCA_REMOTE_Q_MGR_NAME, owner}});
    }

    /// Of a message that is put by this name, once it is on Q.
    std::int32_t expiry_through(std::string_view name, std::int32_t expiry = MQEI_UNLIMITED) {
        EXPECT_EQ(app->put_one(name, text("m", MQPMO_NONE, {.expiry = expiry}))->descriptor.expiry,
                  expiry);
        return get().value().descriptor.expiry;
    }
};

class Streaming : public Effects {
protected:
    Streaming() {
        define(Kind::local_queue, "COPY");
        alter("Q", {{MQCA_STREAM_QUEUE_NAME, "COPY"}});
        rig.await_durable();
    }

    /// Checks both qualities of service, while no copy can be made.
    void expect_no_copy(Reason reason) {
        alter("Q", {{MQIA_STREAM_QUEUE_QOS, MQST_MUST_DUP}});
        EXPECT_EQ(reason_of(app->put(queue, text("refused"))), reason);
        EXPECT_EQ(depth(), 0);
        alter("Q", {{MQIA_STREAM_QUEUE_QOS, MQST_BEST_EFFORT}});
        rig.diagnostics.lines.clear();
        put("one");
        put("two");
        EXPECT_EQ(drain(), (Texts{"one", "two"}));
        EXPECT_THAT(rig.diagnostics.lines, testing::ElementsAre(HasSubstr("has no copy")));
        EXPECT_EQ(depth("COPY"), 0);
    }
};

TEST_F(Streaming, ACopyDiffersOnlyInExpiryAndReports) {
    define(Kind::local_queue, "REPORTS");
    alter("COPY", {{MQIA_DEF_PERSISTENCE, MQPER_PERSISTENT}, {MQIA_DEF_PRIORITY, 7}});
    put("m", MQPMO_NONE,
        {.report = MQRO_COA_WITH_DATA | MQRO_EXPIRATION | MQRO_PAN | MQRO_PASS_MSG_ID,
         .expiry = 50,
         .correlation_id = correlation("c"),
         .reply_queue = QueueName{"REPORTS"}});
    message::Descriptor expected = get()->descriptor;
    expected.report = MQRO_PAN | MQRO_PASS_MSG_ID;
    expected.expiry = MQEI_UNLIMITED;
    EXPECT_EQ(browse("COPY").at(0).descriptor, expected);
    EXPECT_EQ(bodies("COPY"), Texts{"m"});
    EXPECT_EQ(depth("REPORTS"), 1);

    alter("Q", {{MQIA_CAP_EXPIRY, 10}});
    alter("COPY", {{MQIA_CAP_EXPIRY, 900}});
    EXPECT_EQ(expiry_through("Q"), 10);
    EXPECT_EQ(browse("COPY").at(1).descriptor.expiry, 900);
}

TEST_F(Streaming, ACopyThatCannotBeMadeRefusesOnlyUnderMustDuplicate) {
    alter("COPY", {{MQIA_MAX_Q_DEPTH, 0}});
    expect_no_copy(Reason::q_full);
    alter("COPY", {{MQIA_MAX_Q_DEPTH, 9}, {MQIA_MAX_MSG_LENGTH, 1}});
    expect_no_copy(Reason::msg_too_big_for_q);
    alter("COPY", {{MQIA_MAX_MSG_LENGTH, 99}, {MQIA_INHIBIT_PUT, MQQA_PUT_INHIBITED}});
    expect_no_copy(Reason::put_inhibited);
    alter("COPY", {{MQIA_INHIBIT_PUT, MQQA_PUT_ALLOWED}, {MQCA_STREAM_QUEUE_NAME, "Q"}});
    expect_no_copy(Reason::q_type_error);
    alter("Q", {{MQCA_STREAM_QUEUE_NAME, "ABSENT"}});
    expect_no_copy(Reason::unknown_object_name);
    define(Kind::model_queue, "ABSENT");
    expect_no_copy(Reason::q_type_error);
}

TEST_F(Streaming, ACopySharesItsUnitOfWorkAndUsesNoneOfItsRoom) {
    alter("QM1", {{MQIA_MAX_UNCOMMITTED_MSGS, 2}});
    put("backed out", MQPMO_SYNCPOINT);
    must(app->back_out());
    for (int round = 0; round < 2; ++round) {
        put("a", MQPMO_SYNCPOINT);
        put("outside", MQPMO_NO_SYNCPOINT, persistent);
        put("b", MQPMO_SYNCPOINT);
        EXPECT_EQ(reason_of(app->put(queue, text("c", MQPMO_SYNCPOINT))),
                  Reason::syncpoint_limit_reached);
        EXPECT_EQ(bodies("COPY").size(), (3 * round) + 1);
        must(app->commit());
    }
    EXPECT_EQ(bodies("COPY"), (Texts{"a", "outside", "b", "a", "outside", "b"}));
    EXPECT_EQ(depth("COPY"), 6);
}

TEST_F(Streaming, CopiesReachATopicAllTogetherOrNotAtAll) {
    define_topic("T", "t", MQCEX_AS_PARENT);
    define(Kind::local_queue, "SECOND", {{MQIA_MAX_Q_DEPTH, 1}});
    subscribe("COPY");
    subscribe("SECOND");
    alter("Q", {{MQCA_STREAM_QUEUE_NAME, "T"}});
    put("one", MQPMO_NONE, persistent);
    put("two", MQPMO_NONE, persistent);
    EXPECT_EQ(drain(), (Texts{"one", "two"}));
    EXPECT_EQ(bodies("SECOND"), Texts{"one"});
    EXPECT_EQ(depth("COPY"), 1);
}

TEST_F(Streaming, ADelayedMessageIsCopiedWhenItArrives) {
    PutRequest request = text("late");
    request.delay = 5s;
    must(app->put(queue, request));
    EXPECT_EQ(depth("COPY"), 0);
    rig.runtime.pass(5s);
    rig.runtime.run_until_idle();
    EXPECT_EQ(bodies("COPY"), Texts{"late"});
    EXPECT_EQ(drain(), Texts{"late"});
}

TEST_F(Streaming, NoCrashPartsAMessageFromItsCopy) {
    for (int steps = 0; steps < 60; ++steps) {
        app->connection->put(queue, text(std::to_string(steps), MQPMO_NONE, persistent),
                             [](const auto&) {});
        for (int step = 0; step < steps % 20; ++step) {
            rig.runtime.step();
        }
        cut_power_and_restart();
        ASSERT_EQ(bodies("COPY"), bodies("Q"));
    }
    EXPECT_THAT(depth(), testing::AllOf(testing::Gt(0), testing::Lt(60)));
}

TEST_F(Streaming, DefinitionsThatCannotStreamAreRefused) {
    constexpr auto stream = MQCA_STREAM_QUEUE_NAME;
    EXPECT_EQ(try_alter("COPY", {{stream, "COPY"}}), Reason::q_type_error);
    EXPECT_EQ(try_alter("COPY", {{stream, "SYSTEM.DEAD.LETTER.QUEUE"}}), Reason::q_type_error);
    EXPECT_EQ(try_alter("SYSTEM.DEAD.LETTER.QUEUE", {{stream, "COPY"}}), Reason::q_type_error);
    EXPECT_EQ(try_alter("Q", {{MQIA_USAGE, MQUS_TRANSMISSION}}, true), Reason::q_type_error);

    alter("SYSTEM.DEFAULT.MODEL.QUEUE", {{stream, "COPY"}});
    const ObjectReference model{.name = QueueName{"SYSTEM.DEFAULT.MODEL.QUEUE"},
                                .dynamic_name = QueueName{"MADE"}};
    must(app->put(app->open(model, MQOO_OUTPUT)->handle, text("dynamic")));
    EXPECT_EQ(bodies("COPY"), Texts{"dynamic"});
    EXPECT_EQ(try_alter("MADE", {{stream, "OTHER"}}), Reason::q_type_error);
}

TEST_F(Effects, TheLowestCapOnTheWayLimitsExpiry) {
    define(Kind::alias_queue, "A", {{MQCA_BASE_OBJECT_NAME, "R"}, {MQIA_CAP_EXPIRY, 500}});
    define_remote("R", "Q", "QM1");
    EXPECT_EQ(expiry_through("Q"), MQEI_UNLIMITED);
    EXPECT_EQ(expiry_through("A"), 500);
    alter("R", {{MQCA_CUSTOM, "other(1) capexpry ( 400 )"}});
    EXPECT_EQ(expiry_through("A", 450), 400);
    alter("Q", {{MQIA_CAP_EXPIRY, 300}, {MQCA_CUSTOM, "CAPEXPRY(NOLIMIT)"}});
    rig.await_durable();
    cut_power_and_restart();
    EXPECT_EQ(expiry_through("A"), 300);
    EXPECT_EQ(expiry_through("Q", 20), 20);

    PutRequest request = text("would expire first");
    request.delay = 30s;
    EXPECT_EQ(reason_of(app->put(queue, request)), Reason::expiry_error);
    put("expires");
    rig.runtime.pass(30s);
    EXPECT_EQ(drain(), Texts{});
    for (const char* custom : {"CAPEXPRY(0)", "CAPEXPRY(5s)", "CAPEXPRY()", "CAPEXPRY(ASPARENT)"}) {
        EXPECT_EQ(try_alter("Q", {{MQCA_CUSTOM, custom}}), Reason::expiry_error) << custom;
    }
}

TEST_F(Effects, ATopicInheritsTheNearestCap) {
    define_topic("TOP", "t", 100);
    define_topic("HEIR", "t/heir", MQCEX_AS_PARENT);
    define_topic("FREE", "t/free", MQCEX_NOLIMIT);
    define_topic("OWN", "t/own", MQCEX_AS_PARENT, "CAPEXPRY(700)");
    subscribe("Q");
    EXPECT_EQ(expiry_through("HEIR"), 100);
    EXPECT_EQ(expiry_through("FREE"), MQEI_UNLIMITED);
    EXPECT_EQ(expiry_through("OWN"), 700);
    alter("Q", {{MQIA_CAP_EXPIRY, 600}});
    EXPECT_EQ(expiry_through("OWN"), 600);
}

TEST_F(Effects, MaximumFileSizeCountsWhatIsOnTheQueue) {
    const std::string mebibyte(1U << 20U, 'x');
    alter("Q", {{MQIA_MAX_Q_FILE_SIZE, 20}, {MQIA_MAX_MSG_LENGTH, 400'000}});
    const auto try_put = [&](std::int32_t options) {
        return reason_of(app->put(
            queue, text(mebibyte, options, {.group = {.flags = MQMF_SEGMENTATION_ALLOWED}})));
    };
    for (int round = 0; round < 2; ++round) {
        for (int count = 0; count < 20; ++count) {
            ASSERT_EQ(try_put(MQPMO_SYNCPOINT), Reason::none);
        }
        EXPECT_EQ(reason_of(app->put(queue, text("x"))), Reason::q_space_not_available);
        must(round == 0 ? app->back_out() : app->commit());
    }
    must(get(MQGMO_COMPLETE_MSG));
    EXPECT_EQ(try_put(MQPMO_NONE), Reason::none);
    EXPECT_EQ(try_put(MQPMO_NONE), Reason::q_space_not_available);
}

TEST_F(Effects, ARemoteQueueMayLeadBackHere) {
    define_remote("OLD.QM", "", "QM1");
    define_remote("R", "A", "OLD.QM");
    define(Kind::alias_queue, "A", {{MQCA_BASE_OBJECT_NAME, "Q"}});
    alter("R", {{MQIA_DEF_PRIORITY, 6}});
    const Opened remote = app->open("R", MQOO_OUTPUT).value();
    EXPECT_EQ(remote.resolved.queue, QueueName{"Q"});
    must(app->put(remote.handle, text("m", MQPMO_NONE, {.reply_queue = QueueName{"R"}})));
    const message::Descriptor got = get()->descriptor;
    EXPECT_EQ(got.priority, 6);
    EXPECT_EQ(got.reply_queue.view(), "A");
    EXPECT_EQ(got.reply_queue_manager.view(), "OLD.QM");
    must(app->open({.name = got.reply_queue, .queue_manager = got.reply_queue_manager},
                   MQOO_OUTPUT));
    put("by its old name");
    const Opened input =
        app->open({.name = QueueName{"Q"}, .queue_manager = QueueManagerName{"OLD.QM"}},
                  MQOO_INPUT_SHARED)
            .value();
    EXPECT_EQ(shown(app->get(input.handle, with(MQGMO_NONE))), "by its old name");

    alter("OLD.QM", {{MQIA_INHIBIT_PUT, MQQA_PUT_INHIBITED}});
    EXPECT_EQ(reason_of(app->put(remote.handle, text("m"))), Reason::put_inhibited);
    EXPECT_EQ(try_alter("A", {{MQCA_BASE_OBJECT_NAME, "R"}}), Reason::object_in_use);
    EXPECT_EQ(try_alter("A", {{MQCA_BASE_OBJECT_NAME, "R"}}, true), Reason::none);
    EXPECT_EQ(reason_of(app->put(remote.handle, text("m"))), Reason::object_changed);
    EXPECT_EQ(reason_of(app->open("R", MQOO_OUTPUT)), Reason::q_type_error);
    EXPECT_EQ(reason_of(app->open("OLD.QM", MQOO_OUTPUT)), Reason::remote_q_name_error);
    define_remote("LOOP", "", "LOOP");
    EXPECT_EQ(
        reason_of(app->open({.name = QueueName{"Q"}, .queue_manager = QueueManagerName{"LOOP"}},
                            MQOO_OUTPUT)),
        Reason::unknown_remote_q_mgr);
}

class Keeping : public Effects {
protected:
    Keeping() {
        alter("Q", {{MQIA_NPM_CLASS, MQNPM_CLASS_HIGH}});
        rig.await_durable();
    }

    /// The power is cut after `steps`, or else once the stop is done. Says whether it was.
    bool stop_and_restart(std::uint64_t steps = UINT64_MAX) {
        app.reset();
        bool is_done = false;
        rig.queue_manager->keep_for_restart([&] { is_done = true; });
        while (!is_done && steps-- > 0 && rig.runtime.step()) {
        }
        cut_power_and_restart();
        return is_done;
    }
};

TEST_F(Keeping, ACleanStopKeepsMessagesAsTheyWere) {
    define(Kind::local_queue, "NORMAL");
    must(app->put_one("NORMAL", text("lost")));
    put("first", MQPMO_NONE, {.expiry = 600, .group = {.flags = MQMF_LAST_MSG_IN_GROUP}});
    put("persistent", MQPMO_NONE, persistent);
    for (char letter = 'a'; letter < 'k'; ++letter) {
        put(std::string(100'000, letter));  // More than the cache holds.
    }
    must(get(MQGMO_SYNCPOINT));
    must(app->back_out());
    const std::vector<Delivery> before = browse("Q");
    put("uncommitted", MQPMO_SYNCPOINT);
    for (int life = 0; life < 2; ++life) {
        ASSERT_TRUE(stop_and_restart());
        const std::vector<Delivery> after = browse("Q");
        EXPECT_TRUE(std::ranges::equal(after, before, {}, shown, shown));
        EXPECT_TRUE(
            std::ranges::equal(after, before, {}, &Delivery::descriptor, &Delivery::descriptor));
    }
    EXPECT_EQ(depth("NORMAL"), 0);
    EXPECT_EQ(shown(get(MQGMO_SYNCPOINT_IF_PERSISTENT)), "first");
    must(app->back_out());
    EXPECT_EQ(shown(get()), "persistent");
}

TEST_F(Keeping, AMessageThatHasBeenGotKeepsItsToken) {
    put("ahead");
    const MessageId id = put("persistent", MQPMO_NONE, persistent).message_id;
    const MessageToken token = get(MQGMO_SYNCPOINT, {.message_id = id})->token;
    ASSERT_TRUE(stop_and_restart());
    EXPECT_EQ(get()->token, token);
    EXPECT_EQ(drain(), Texts{"ahead"});
}

TEST_F(Keeping, ACrashDuringTheStopHarmsNoPersistentMessage) {
    bool is_done = false;
    for (std::uint64_t steps = 0; !is_done; ++steps) {
        put("1");
        put("2", MQPMO_NONE, persistent);
        put("3");
        put("4", MQPMO_NONE, persistent);
        is_done = stop_and_restart(steps);
        const Texts left = drain();
        ASSERT_TRUE((left == Texts{"1", "2", "3", "4"}) || (!is_done && left == Texts{"2", "4"}));
    }
}

}  // namespace
}  // namespace quoin::engine
