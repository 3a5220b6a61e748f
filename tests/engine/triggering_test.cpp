#include <chrono>
#include <cstring>

#include <gmock/gmock.h>

#include "include/quoin/extensions.h"
#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename Structure>
Structure read_at(const Delivery& delivery, std::size_t offset = 0) {
    Structure structure{};
    std::memcpy(&structure, delivery.data.view().subspan(offset).data(), sizeof structure);
    return structure;
}

std::string_view field(std::span<const char> characters) {
    return unpadded({characters.data(), characters.size()});
}

/// WORK triggers FIRST. Its initiation queue is Q, which the fixture's application has open.
class Triggering : public EngineTest {
protected:
    Triggering() {
        define(Kind::process, "P", {{MQCA_APPL_ID, "/bin/work"s}, {MQCA_ENV_DATA, "&"s}});
        define_triggered("WORK");
    }

    void define_triggered(std::string_view name) {
        define(Kind::local_queue, name,
               {{MQIA_TRIGGER_CONTROL, MQTC_ON},
                {MQCA_INITIATION_Q_NAME, "Q"s},
                {MQCA_PROCESS_NAME, "P"s}});
    }

    void send(std::int32_t options = MQPMO_NONE, const message::Descriptor& descriptor = {}) {
        must(app->put_one("WORK", text("job", options, descriptor)));
    }

    /// How many have come since the last call.
    std::size_t triggers() { return drain().size(); }

    [[nodiscard]] Texts unmet() const {
        Texts conditions;
        for (const TriggerFinding& finding : rig.queue_manager->explain_triggering("WORK")) {
            if (!finding.holds) {
                conditions.push_back(std::string{finding.condition} + ": " + finding.advice);
            }
        }
        return conditions;
    }
};

TEST_F(Triggering, APreparedPutTriggersWhenItIsCommittedEvenAfterARestart) {
    alter("WORK", {{MQIA_TRIGGER_TYPE, MQTT_EVERY}});
    const Xid xid{.global = Bytes(1)};
    for (const bool restarts : {false, true}) {
        app->xa({.verb = XaRequest::Verb::open});
        app->xa({.verb = XaRequest::Verb::start, .xid = xid});
        send(MQPMO_SYNCPOINT, persistent);
        send(MQPMO_SYNCPOINT, persistent);
        app->xa({XaRequest::Verb::end, xa_flag::success, xid});
        app->xa({.verb = XaRequest::Verb::prepare, .xid = xid});
        EXPECT_EQ(triggers(), 0);
        if (restarts) {
            cut_power_and_restart();
            EXPECT_EQ(triggers(), 1) << "the monitor has opened its queue, and finds work waiting";
            app->xa({.verb = XaRequest::Verb::open});
        }
        app->xa({.verb = XaRequest::Verb::commit, .xid = xid});
        EXPECT_EQ(triggers(), 2);
    }
}

TEST_F(Triggering, TheMessageHasTheAttributesOfTheMomentOfTheEvent) {
    alter("Q", {{MQIA_DEF_PRIORITY, 4}, {MQIA_DEF_PERSISTENCE, MQPER_PERSISTENT}});
    alter("WORK", {{MQCA_TRIGGER_DATA, "early"s}});
    send(MQPMO_SYNCPOINT, persistent);
    alter("WORK", {{MQCA_TRIGGER_DATA, "late"s}});
    EXPECT_EQ(triggers(), 0);
    must(app->commit());

    const Delivery trigger = get().value();
    ASSERT_EQ(trigger.length, 684);
    EXPECT_EQ(trigger.descriptor.format, message::Format{MQFMT_TRIGGER});
    EXPECT_EQ(trigger.descriptor.priority, 4);
    EXPECT_EQ(trigger.descriptor.persistence, Persistence::not_persistent);
    EXPECT_EQ(trigger.descriptor.origin.application_type, MQAT_QMGR);
    const auto body = read_at<MQTM>(trigger);
    EXPECT_EQ(field(body.StrucId), "TM");
    EXPECT_EQ(field(body.QName), "WORK");
    EXPECT_EQ(field(body.ProcessName), "P");
    EXPECT_EQ(field(body.TriggerData), "early");
    EXPECT_EQ(body.ApplType, MQAT_UNIX);
    EXPECT_EQ(field(body.ApplId), "/bin/work");
    EXPECT_EQ(field(body.EnvData), "&");
    EXPECT_EQ(body.UserData[127], ' ');
}

TEST_F(Triggering, FirstFiresAgainOnlyForAPutAfterTheInterval) {
    alter("QM1", {{MQIA_TRIGGER_INTERVAL, 1000}});
    send();
    send();
    EXPECT_EQ(triggers(), 1);
    EXPECT_THAT(unmet(), ElementsAre(HasSubstr("TRIGINT(1000)")));
    rig.runtime.pass(std::chrono::seconds{1});
    EXPECT_EQ(triggers(), 0);
    EXPECT_EQ(unmet(), Texts{});
    send();
    send();
    EXPECT_EQ(triggers(), 1);
    must(rig.queue_manager->clear(QueueName{"WORK"}));
    send();
    EXPECT_EQ(triggers(), 1);
}

TEST_F(Triggering, WakesAMonitorThatIsWaiting) {
    simulation::Application sender{rig};
    const auto trigger = rig.await<Delivery>([&](auto done) {
        GetRequest request = with(MQGMO_WAIT);
        request.wait_interval = MQWI_UNLIMITED;
        app->connection->get(queue, request, std::move(done));
        must(sender.put_one("WORK", text("job", MQPMO_NONE, persistent)));
    });
    EXPECT_EQ(trigger.value().length, sizeof(MQTM));
}

TEST_F(Triggering, EveryFiresForEachCommittedPutEvenWhileTheQueueIsOpen) {
    alter("WORK", {{MQIA_TRIGGER_TYPE, MQTT_EVERY}});
    const HandleId reader = app->open("WORK", MQOO_INPUT_SHARED).value().handle;
    send();
    send(MQPMO_SYNCPOINT);
    must(app->commit());
    EXPECT_EQ(triggers(), 2);
    send(MQPMO_SYNCPOINT);
    must(app->back_out());
    must(app->close(reader));
    EXPECT_EQ(triggers(), 0);
}

TEST_F(Triggering, DepthFiresOnceAndStaysOffUntilItIsSetAgain) {
    alter("WORK", {{MQIA_TRIGGER_TYPE, MQTT_DEPTH}, {MQIA_TRIGGER_DEPTH, 2}});
    send(MQPMO_NONE, persistent);
    EXPECT_EQ(triggers(), 0);
    send(MQPMO_NONE, persistent);
    EXPECT_EQ(triggers(), 1);
    cut_power_and_restart();
    send();
    EXPECT_EQ(triggers(), 0);
    const HandleId setter = app->open("WORK", MQOO_SET).value().handle;
    must(app->set(setter, {{MQIA_TRIGGER_CONTROL}, {{MQTC_ON}}}));
    EXPECT_EQ(triggers(), 1);
}

TEST_F(Triggering, CountsOnlyMessagesOfTheTriggerPriority) {
    alter("WORK", {{MQIA_TRIGGER_MSG_PRIORITY, 5}});
    send(MQPMO_NONE, {.priority = 4});
    EXPECT_EQ(triggers(), 0);
    EXPECT_THAT(unmet(), ElementsAre(HasSubstr("it has 0 of priority 5")));
    send(MQPMO_NONE, {.priority = 5});
    EXPECT_EQ(triggers(), 1);
    alter("WORK", {{MQIA_TRIGGER_MSG_PRIORITY, 0}});
    EXPECT_EQ(triggers(), 1);
}

TEST_F(Triggering, FirstSurvivesABackoutThatAnotherPutReliedOn) {
    simulation::Application other{rig};
    must(other.put_one("WORK", text("job", MQPMO_SYNCPOINT)));
    send();
    EXPECT_EQ(triggers(), 0);
    must(other.back_out());
    EXPECT_EQ(triggers(), 1);
}

TEST_F(Triggering, TheLastReaderFiresItByLeavingMessagesBehind) {
    must(app->open("WORK", MQOO_BROWSE));
    const HandleId first = app->open("WORK", MQOO_INPUT_SHARED).value().handle;
    const HandleId second = app->open("WORK", MQOO_INPUT_SHARED).value().handle;
    send();
    must(app->close(first));
    EXPECT_EQ(triggers(), 0);
    EXPECT_THAT(unmet(), ElementsAre(HasSubstr("IPPROCS is 1")));
    must(app->close(second));
    EXPECT_EQ(triggers(), 1);
}

TEST_F(Triggering, AReaderThatDiesWithAnUncommittedGetFiresItOnce) {
    for (int round = 0; round < 2; ++round) {
        simulation::Application reader{rig};
        const HandleId handle = reader.open("WORK", MQOO_INPUT_SHARED).value().handle;
        send();
        must(reader.get(handle, with(MQGMO_SYNCPOINT)));
        reader.connection.reset();
        EXPECT_EQ(triggers(), 1);
    }
}

TEST_F(Triggering, AReaderThatEmptiesTheQueueDoesNotFireIt) {
    simulation::Application reader{rig};
    const HandleId handle = reader.open("WORK", MQOO_INPUT_SHARED).value().handle;
    send();
    must(reader.get(handle, with(MQGMO_SYNCPOINT)));
    must(reader.close(handle));
    must(reader.disconnect());
    EXPECT_EQ(triggers(), 0);
}

TEST_F(Triggering, TheFirstMonitorGetsOneMessageForEachQueueThatQualifies) {
    define_triggered("EMPTY");
    define_triggered("OTHER");
    define_triggered("GONE");
    must(rig.queue_manager->remove(Family::queue, "GONE", Purge::no));
    alter("WORK", {{MQIA_TRIGGER_TYPE, MQTT_EVERY}});
    send(MQPMO_NONE, persistent);
    send(MQPMO_NONE, persistent);
    must(app->put_one("OTHER", text("job", MQPMO_NONE, persistent)));
    cut_power_and_restart();
    must(app->open("Q", MQOO_INPUT_SHARED));
    EXPECT_EQ(triggers(), 2);
}

TEST_F(Triggering, EachUnmetConditionIsNamedAndMeetingItFires) {
    struct Case {
        const char* queue;
        objects::Selector selector;
        objects::Value bad;
        objects::Value good;
        const char* advice;
    };
    for (const auto& [name, selector, bad, good, advice] : std::vector<Case>{
             {"WORK", MQIA_TRIGGER_CONTROL, MQTC_OFF, MQTC_ON, "('WORK') TRIGGER"},
             {"WORK", MQIA_TRIGGER_TYPE, MQTT_NONE, MQTT_FIRST, "TRIGTYPE(FIRST)"},
             {"WORK", MQIA_INHIBIT_GET, 1, 0, "('WORK') GET(ENABLED)"},
             {"WORK", MQCA_PROCESS_NAME, "NONE"s, "P"s, "DEFINE PROCESS('NONE')"},
             {"WORK", MQCA_INITIATION_Q_NAME, "NONE"s, "Q"s, "DEFINE QLOCAL('NONE')"},
             {"WORK", MQCA_INITIATION_Q_NAME, "SYSTEM.DEFAULT.MODEL.QUEUE"s, "Q"s, "INITQ("},
             {"WORK", MQCA_INITIATION_Q_NAME, "SYSTEM.CHANNEL.INITQ"s, "Q"s, "start runmqtrm"},
             {"Q", MQIA_INHIBIT_PUT, 1, 0, "('Q') PUT(ENABLED)"},
             {"Q", MQIA_INHIBIT_GET, 1, 0, "('Q') PUT(ENABLED) GET(ENABLED)"}}) {
        SCOPED_TRACE(advice);
        alter(name, {{selector, bad}});
        send();
        EXPECT_EQ(depth("Q"), 0);
        EXPECT_THAT(unmet().at(0), HasSubstr(advice));
        alter(name, {{selector, good}});
        alter(name, {{MQCA_Q_DESC, advice}});
        EXPECT_EQ(triggers(), 1);
        must(rig.queue_manager->clear(QueueName{"WORK"}));
    }
}

TEST_F(Triggering, ATransmissionQueueNeedsNoProcess) {
    alter("WORK", {{MQIA_USAGE, MQUS_TRANSMISSION}, {MQCA_PROCESS_NAME, ""s}});
    send();
    EXPECT_EQ(triggers(), 1);
}

TEST_F(Triggering, AFullInitiationQueueDeadLettersOrLogsTheMessage) {
    alter("WORK", {{MQIA_TRIGGER_TYPE, MQTT_EVERY}});
    alter("Q", {{MQIA_MAX_Q_DEPTH, 0}});
    send();
    EXPECT_THAT(rig.diagnostics.lines.back(), HasSubstr("it is discarded"));

    // The dead-letter queue's own trigger is dead-lettered too, and there the chain ends.
    define_triggered("DEAD");
    alter("DEAD", {{MQIA_TRIGGER_TYPE, MQTT_EVERY}});
    alter("QM1", {{MQCA_DEAD_LETTER_Q_NAME, "DEAD"s}});
    send();
    EXPECT_EQ(depth("DEAD"), 2);
    const HandleId dead = app->open("DEAD", MQOO_INPUT_SHARED).value().handle;
    const Delivery letter = app->get(dead, with(MQGMO_NONE)).value();
    ASSERT_EQ(letter.length, sizeof(MQDLH) + sizeof(MQTM));
    EXPECT_EQ(letter.descriptor.format, message::Format{MQFMT_DEAD_LETTER_HEADER});
    const auto header = read_at<MQDLH>(letter);
    const auto body = read_at<MQTM>(letter, sizeof header);
    EXPECT_EQ(header.Reason, MQRC_Q_FULL);
    EXPECT_EQ(field(header.DestQName), "Q");
    EXPECT_EQ(field(header.Format), "MQTRIG");
    EXPECT_EQ(field(body.QName), "WORK");
}

TEST_F(Triggering, AStopDoesNotUseUpADepthTrigger) {
    alter("WORK", {{MQIA_TRIGGER_TYPE, MQTT_DEPTH}});
    simulation::Application reader{rig};
    must(reader.open("WORK", MQOO_INPUT_SHARED));
    send(MQPMO_NONE, persistent);
    rig.queue_manager->refuse_gets();
    reader.connection.reset();
    rig.await_durable();
    cut_power_and_restart();
    EXPECT_EQ(triggers(), 1);
}

TEST_F(Triggering, AProcessCanBeOpenedOnlyToInquire) {
    const ObjectReference process{.type = MQOT_PROCESS, .name = QueueName{"P"}};
    EXPECT_EQ(reason_of(app->open(process, MQOO_SET)), Reason::option_not_valid_for_type);
    EXPECT_EQ(reason_of(app->open({.type = MQOT_PROCESS, .name = QueueName{"Q"}}, MQOO_INQUIRE)),
              Reason::unknown_object_name);
    const HandleId handle = app->open(process, MQOO_INQUIRE).value().handle;
    const InquireRequest request{{MQIA_APPL_TYPE, MQCA_APPL_ID}, 1, MQ_PROCESS_APPL_ID_LENGTH};
    const AttributeValues values = app->inquire(handle, request).value().values;
    EXPECT_THAT(values.integers, ElementsAre(MQAT_UNIX));
    EXPECT_EQ(unpadded(values.characters), "/bin/work");
    EXPECT_EQ(reason_of(app->put(handle, text("job"))), Reason::not_open_for_output);
    must(rig.queue_manager->remove(Family::process, "P", Purge::no));
    EXPECT_EQ(reason_of(app->inquire(handle, request)), Reason::object_changed);
}

class Holding : public Triggering {
protected:
    struct Worker {
        explicit Worker(simulation::Rig& rig)
            : application{rig},
              handle{application.open("WORK", MQOO_INPUT_SHARED | MQOO_SET).value().handle} {
            set(QUOIN_TC_OFF_WHILE_OPEN);
        }

        void set(std::int32_t control) {
            must(application.set(handle, {{MQIA_TRIGGER_CONTROL}, {{control}}}));
        }

        simulation::Application application;
        HandleId handle;
    };

    [[nodiscard]] bool is_on() const {
        return rig.queue_manager->describe(Family::queue, "WORK")->integer(MQIA_TRIGGER_CONTROL) ==
               MQTC_ON;
    }
};

TEST_F(Holding, ALostWorkerLeavesOneTriggerForWhatItHadTaken) {
    for (const std::int32_t type : {MQTT_FIRST, MQTT_EVERY, MQTT_DEPTH}) {
        alter("WORK", {{MQIA_TRIGGER_TYPE, type}});
        {
            Worker worker{rig};
            send();
            must(worker.application.get(worker.handle, with(MQGMO_SYNCPOINT)));
            EXPECT_FALSE(is_on());
            EXPECT_THAT(unmet(), testing::Contains(HasSubstr("No worker")));
            EXPECT_EQ(triggers(), 0);
        }
        EXPECT_EQ(triggers(), 1) << type;
        EXPECT_EQ(is_on(), type != MQTT_DEPTH);
        must(rig.queue_manager->clear(QueueName{"WORK"}));
    }
}

TEST_F(Holding, TheLastOfTwoWorkersEndsIt) {
    Worker first{rig};
    Worker second{rig};
    first.set(QUOIN_TC_OFF_WHILE_OPEN);
    send();
    must(first.application.close(first.handle));
    EXPECT_FALSE(is_on());
    must(second.application.close(second.handle));
    EXPECT_TRUE(is_on());
    EXPECT_EQ(triggers(), 1);
}

TEST_F(Holding, APlainSettingLasts) {
    {
        Worker worker{rig};
        worker.set(MQTC_OFF);
        send();
    }
    EXPECT_FALSE(is_on());
    EXPECT_EQ(triggers(), 0);
}

TEST_F(Holding, ItUndoesTheNotriggerOfADepthTriggerButNotAnAdministrators) {
    alter("WORK", {{MQIA_TRIGGER_TYPE, MQTT_DEPTH}});
    const auto hold_and_let_go = [&] { const Worker worker{rig}; };
    send();
    EXPECT_EQ(triggers(), 1);
    hold_and_let_go();
    EXPECT_EQ(triggers(), 1);
    alter("WORK", {{MQIA_TRIGGER_CONTROL, MQTC_OFF}});
    hold_and_let_go();
    EXPECT_EQ(triggers(), 0);
    EXPECT_FALSE(is_on());
}

TEST_F(Holding, AnExcusedBackoutDoesNotCountAndOthersStillDo) {
    const auto count_of_next = [&](HandleId handle) {
        return app->get(handle, with(MQGMO_SYNCPOINT)).value().descriptor.backout_count;
    };
    const auto open_work = [&] { return app->open("WORK", MQOO_INPUT_SHARED).value().handle; };
    alter("WORK", {{MQIA_TRIGGER_CONTROL, MQTC_OFF}});
    send(MQPMO_NONE, persistent);
    must(app->put(queue, text("other", MQPMO_NONE, persistent)));
    const HandleId first = open_work();
    const HandleId second = open_work();
    EXPECT_EQ(count_of_next(first), 0);
    must(app->back_out());
    EXPECT_EQ(count_of_next(first), 1);
    EXPECT_EQ(count_of_next(queue), 0);
    must(app->close(first, QUOIN_CO_EXCUSE_BACKOUT));
    must(app->close(second, QUOIN_CO_EXCUSE_BACKOUT));
    must(app->back_out());
    cut_power_and_restart();
    EXPECT_EQ(count_of_next(open_work()), 1);
    EXPECT_EQ(count_of_next(queue), 1);
}

TEST_F(Holding, ARefusedCallHoldsNothing) {
    const HandleId handle = app->open("WORK", MQOO_SET).value().handle;
    EXPECT_EQ(reason_of(app->set(handle, {{MQIA_TRIGGER_CONTROL, MQIA_TRIGGER_DEPTH},
                                          {{QUOIN_TC_OFF_WHILE_OPEN, 0}}})),
              Reason::trigger_depth_error);
    EXPECT_TRUE(is_on());
}

}  // namespace
}  // namespace quoin::engine
