#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using Open = EngineTest;
using Alias = EngineTest;
using Attribute = EngineTest;
using Administration = EngineTest;

TEST_F(Open, RefusesWhatCannotBeResolved) {
    EXPECT_EQ(reason_of(app->open("q", MQOO_OUTPUT)), Reason::unknown_object_name);
    EXPECT_EQ(reason_of(app->open({.name = QueueName{"Q"}, .queue_manager = QueueManagerName{"X"}},
                                  MQOO_OUTPUT)),
              Reason::unknown_remote_q_mgr);
    EXPECT_EQ(reason_of(app->open({.type = 77}, MQOO_INQUIRE)), Reason::object_type_error);
    EXPECT_EQ(reason_of(app->open({.type = MQOT_Q_MGR}, MQOO_OUTPUT)),
              Reason::option_not_valid_for_type);
    EXPECT_EQ(reason_of(app->open("SYSTEM.DEFAULT.REMOTE.QUEUE", MQOO_BROWSE)),
              Reason::option_not_valid_for_type);
    for (const std::int32_t options :
         {0, MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE, MQOO_OUTPUT | MQOO_SAVE_ALL_CONTEXT,
          MQOO_OUTPUT | 1 << 30}) {
        EXPECT_EQ(reason_of(app->open("Q", options)), Reason::options_error) << options;
    }
}

TEST_F(Open, ExclusiveInputExcludesOnlyOtherInput) {
    EXPECT_EQ(reason_of(app->open("Q", MQOO_INPUT_EXCLUSIVE)), Reason::object_in_use);
    must(app->close(queue));
    alter("Q", {{MQIA_DEF_INPUT_OPEN_OPTION, MQOO_INPUT_EXCLUSIVE}});
    const HandleId exclusive = app->open("Q", MQOO_INPUT_AS_Q_DEF)->handle;
    EXPECT_EQ(reason_of(app->open("Q", MQOO_INPUT_SHARED)), Reason::object_in_use);
    EXPECT_TRUE(app->open("Q", MQOO_BROWSE | MQOO_OUTPUT));
    must(app->close(exclusive));

    alter("Q", {{MQIA_SHAREABILITY, MQQA_NOT_SHAREABLE}});
    EXPECT_TRUE(app->open("Q", MQOO_INPUT_SHARED));
    EXPECT_EQ(reason_of(app->open("Q", MQOO_INPUT_SHARED)), Reason::object_in_use);
}

TEST_F(Open, StopsAtMaxhands) {
    alter("QM1", {{MQIA_MAX_HANDLES, 2}});
    const HandleId second = app->open("Q", MQOO_OUTPUT)->handle;
    EXPECT_EQ(reason_of(app->open("Q", MQOO_OUTPUT)), Reason::handle_not_available);
    must(app->close(second));
    EXPECT_EQ(reason_of(app->close(second)), Reason::hobj_error);
    EXPECT_TRUE(app->open("Q", MQOO_OUTPUT));
}

TEST_F(Alias, GivesItsOwnDefaultsAndObeysBothInhibits) {
    define(Kind::alias_queue, "A",
           {{MQCA_BASE_OBJECT_NAME, "Q"}, {MQIA_DEF_PRIORITY, 7}, {MQIA_DEF_PERSISTENCE, 1}});
    EXPECT_EQ(app->put_one("A", text("a"))->resolved.queue.view(), "Q");
    const auto descriptor = get()->descriptor;
    EXPECT_EQ(descriptor.priority, 7);
    EXPECT_EQ(descriptor.persistence, Persistence::persistent);
    for (const auto* name : {"A", "Q"}) {
        alter(name, {{MQIA_INHIBIT_PUT, MQQA_PUT_INHIBITED}});
        EXPECT_EQ(reason_of(app->put_one("A", text("x"))), Reason::put_inhibited);
        alter(name, {{MQIA_INHIBIT_PUT, MQQA_PUT_ALLOWED}});
    }
}

TEST_F(Alias, MustLeadToAQueueThatHoldsMessages) {
    define(Kind::alias_queue, "NOWHERE", {{MQCA_BASE_OBJECT_NAME, "MISSING"}});
    define(Kind::alias_queue, "LOOP", {{MQCA_BASE_OBJECT_NAME, "LOOP"}});
    EXPECT_EQ(reason_of(app->open("NOWHERE", MQOO_OUTPUT)), Reason::unknown_alias_base_q);
    EXPECT_EQ(reason_of(app->open("LOOP", MQOO_OUTPUT)), Reason::alias_base_q_type_error);
}

TEST_F(Alias, ChangingAnOpenOnesTargetNeedsForceAndEndsItsHandles) {
    define(Kind::alias_queue, "A", {{MQCA_BASE_OBJECT_NAME, "Q"}});
    const HandleId handle = app->open("A", MQOO_OUTPUT)->handle;
    EXPECT_EQ(try_alter("A", {{MQCA_BASE_OBJECT_NAME, "R"}}), Reason::object_in_use);
    EXPECT_EQ(try_alter("A", {{MQCA_BASE_OBJECT_NAME, "R"}}, true), Reason::none);
    EXPECT_EQ(reason_of(app->put(handle, text("x"))), Reason::object_changed);
    EXPECT_TRUE(app->close(handle));
}

class Dynamic : public EngineTest {
protected:
    Dynamic() {
        define(Kind::model_queue, "TEMPORARY", {{MQIA_MAX_Q_DEPTH, 17}});
        define(Kind::model_queue, "PERMANENT", {{MQIA_DEFINITION_TYPE, MQQDT_PERMANENT_DYNAMIC}});
    }

    Outcome<Opened> make(std::string_view model, std::string_view name) {
        return app->open({.name = QueueName{model}, .dynamic_name = QueueName{name}}, everything);
    }
};

TEST_F(Dynamic, IsNamedByItsPatternAndShapedByItsModel) {
    const Opened made = make("TEMPORARY", "REPLY.*").value();
    EXPECT_TRUE(made.dynamic_queue->view().starts_with("REPLY."));
    EXPECT_EQ(made.dynamic_queue->view().size(), 22);
    EXPECT_NE(make("TEMPORARY", "REPLY.*")->dynamic_queue, made.dynamic_queue);
    EXPECT_EQ(
        app->inquire(made.handle, {{MQIA_MAX_Q_DEPTH, MQIA_DEFINITION_TYPE}, 2})->values.integers,
        (std::vector{17, MQQDT_TEMPORARY_DYNAMIC}));

    EXPECT_EQ(make("TEMPORARY", std::string(32, 'A') + "*")->dynamic_queue->view().size(), 48);
    for (const std::string& name : Texts{"", "A*B", "A B", std::string(33, 'A') + "*"}) {
        EXPECT_EQ(reason_of(make("TEMPORARY", name)), Reason::dynamic_q_name_error) << name;
    }
    EXPECT_EQ(reason_of(make("TEMPORARY", "Q")), Reason::object_already_exists);
    EXPECT_EQ(reason_of(app->put_one("TEMPORARY", text("x"))), Reason::q_type_error);
}

TEST_F(Dynamic, ATemporaryQueueGoesWithItsCreatorsHandle) {
    const HandleId creator = make("TEMPORARY", "T")->handle;
    simulation::Application other{rig};
    const HandleId guest = other.open("T", MQOO_OUTPUT)->handle;
    EXPECT_EQ(reason_of(other.put(guest, text("x", 0, persistent))),
              Reason::persistent_not_allowed);
    EXPECT_EQ(reason_of(other.close(guest, MQCO_DELETE)), Reason::option_not_valid_for_type);
    must(other.put(guest, text("committed")));
    must(other.put(guest, text("uncommitted", MQPMO_SYNCPOINT)));

    must(app->close(creator));
    EXPECT_FALSE(exists("T"));
    EXPECT_EQ(reason_of(other.put(guest, text("x"))), Reason::q_deleted);
    EXPECT_TRUE(other.commit());
    rig.store->for_each_message([](const store::Message&) { ADD_FAILURE() << "a message leaked"; });
}

TEST_F(Dynamic, OnlyAPermanentQueueOutlivesItsConnectionAndARestart) {
    must(make("TEMPORARY", "T"));
    must(app->put(make("PERMANENT", "P")->handle, text("a", 0, persistent)));
    connect();
    EXPECT_FALSE(exists("T"));
    cut_power_and_restart();
    EXPECT_EQ(depth("P"), 1);
}

TEST_F(Dynamic, ACloseDeletesAPermanentQueueOnlyAsAsked) {
    const HandleId handle = make("PERMANENT", "P")->handle;
    must(app->put(handle, text("a", MQPMO_SYNCPOINT, persistent)));
    EXPECT_EQ(reason_of(app->close(handle, MQCO_DELETE_PURGE)), Reason::q_not_empty);
    must(app->commit());
    EXPECT_EQ(reason_of(app->close(handle, MQCO_DELETE)), Reason::q_not_empty);
    EXPECT_TRUE(app->close(handle, MQCO_DELETE_PURGE));
    EXPECT_EQ(reason_of(app->close(queue, MQCO_DELETE)), Reason::option_not_valid_for_type);
    cut_power_and_restart();
    EXPECT_FALSE(exists("P"));
}

TEST_F(Attribute, InquiryPadsTextsAndWarnsOfWhatDoesNotFitOrApply) {
    put("a");
    const std::vector selectors{MQIA_CURRENT_Q_DEPTH, MQCA_Q_NAME, MQIA_OPEN_INPUT_COUNT};
    const Inquired whole = app->inquire(queue, {selectors, 9, 99}).value();
    EXPECT_EQ(whole.values.integers, (std::vector{1, 1}));
    EXPECT_EQ(whole.values.characters, "Q" + std::string(47, ' '));
    EXPECT_EQ(reason_of(app->inquire(queue, {selectors, 1, 48})), Reason::int_attr_count_too_small);
    EXPECT_EQ(reason_of(app->inquire(queue, {selectors, 2, 47})), Reason::char_attrs_too_short);

    const auto foreign = app->inquire(queue, {{MQCA_BASE_Q_NAME}, 0, 48});
    EXPECT_EQ(reason_of(foreign), Reason::selector_not_for_type);
    EXPECT_EQ(foreign->values.characters, std::string(48, '*'));
    EXPECT_EQ(reason_of(app->inquire(queue, {{MQIA_PLATFORM}, 1})), Reason::selector_error);
    EXPECT_TRUE(app->inquire(queue, {std::vector(256, MQIA_USAGE), 256}));
    EXPECT_EQ(reason_of(app->inquire(queue, {std::vector(257, MQIA_USAGE), 257})),
              Reason::selector_limit_exceeded);
}

TEST_F(Attribute, ASetIsWholeAndDurable) {
    EXPECT_EQ(reason_of(app->set(queue, {{MQIA_INHIBIT_PUT, MQIA_TRIGGER_DEPTH}, {{1, 0}}})),
              Reason::trigger_depth_error);
    EXPECT_EQ(reason_of(app->set(queue, {{MQIA_MAX_Q_DEPTH}, {{1}}})), Reason::selector_error);
    EXPECT_EQ(reason_of(app->set(queue, {{MQIA_INHIBIT_PUT}, {}})), Reason::int_attr_count_error);
    put("still allowed");
    must(app->set(queue, {{MQIA_INHIBIT_PUT}, {{MQQA_PUT_INHIBITED}}}));
    cut_power_and_restart();
    EXPECT_EQ(reason_of(app->put(queue, text("x"))), Reason::put_inhibited);
}

TEST_F(Administration, AQueueInUseIsNeitherClearedNorDeleted) {
    QueueManager& queue_manager = *rig.queue_manager;
    put("a", MQPMO_SYNCPOINT, persistent);
    EXPECT_EQ(reason_of(queue_manager.clear(QueueName{"Q"})), Reason::object_in_use);
    must(app->close(queue));
    EXPECT_EQ(reason_of(queue_manager.remove(Family::queue, "Q", Purge::yes)),
              Reason::object_in_use);
    must(app->commit());
    EXPECT_EQ(reason_of(queue_manager.remove(Family::queue, "Q", Purge::no)), Reason::q_not_empty);
    EXPECT_TRUE(queue_manager.remove(Family::queue, "Q", Purge::yes));
    define(Kind::local_queue, "Q");
    cut_power_and_restart();
    EXPECT_EQ(depth(), 0);
}

TEST_F(Administration, ReplacingADefinitionKeepsTheMessagesAndTheDateOfCreation) {
    put("a", MQPMO_NONE, persistent);
    rig.runtime.pass(std::chrono::days{1});
    QueueManager& queue_manager = *rig.queue_manager;
    EXPECT_EQ(reason_of(queue_manager.define({Kind::local_queue, "Q"}, {})),
              Reason::object_already_exists);
    EXPECT_EQ(reason_of(queue_manager.define({Kind::alias_queue, "Q"}, {DefineMode::replace})),
              Reason::object_type_error);
    EXPECT_TRUE(queue_manager.define({Kind::local_queue, "Q"}, {DefineMode::replace}));
    rig.await_durable();
    cut_power_and_restart();
    const auto definition = rig.queue_manager->describe(Family::queue, "Q").value();
    EXPECT_EQ(definition.text(MQCA_CREATION_DATE), "2030-01-02");
    EXPECT_EQ(definition.text(MQCA_ALTERATION_DATE), "2030-01-03");
    EXPECT_EQ(drain(), Texts{"a"});
}

}  // namespace
}  // namespace quoin::engine
