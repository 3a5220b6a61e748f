// Messages for other queue managers.
#include <cmqcfc.h>
#include <gmock/gmock.h>

#include "base/codec.hpp"
#include "engine/topics/requests.hpp"
#include "message/pcf.hpp"
#include "message/rfh2.hpp"
#include "tests/engine/routing_fixture.hpp"

namespace quoin::engine {
namespace {

using namespace std::chrono_literals;
using message::Descriptor;
using message::Format;
using message::Transmission;
using security::Authority;
using security::ObjectType;
using testing::HasSubstr;

ObjectReference at(std::string_view queue, std::string_view queue_manager) {
    return {.name = QueueName{queue}, .queue_manager = QueueManagerName{queue_manager}};
}

TEST_F(Routing, NamesResolveAsInIbmsTable) {
    define_transmission("LINK");
    define_remote("VIA", "IN", "QM3", "LINK");
    define_remote("QM4", "", "QM4", "LINK");
    define_remote("TWO", "", "QM2");
    define_remote("HERE", "", "QM1", "LINK");
    define_remote("CHAIN", "IN", "TWO");
    define(Kind::alias_queue, "ALIAS", {{MQCA_BASE_OBJECT_NAME, "FAR"}});
    EXPECT_EQ(route(at("FAR", "")), "IN@QM2 by QM2@QM1");
    EXPECT_EQ(route(at("ALIAS", "QM1")), "IN@QM2 by QM2@QM1");
    EXPECT_EQ(route(at("VIA", "")), "IN@QM3 by LINK@QM1");
    EXPECT_EQ(route(at("CHAIN", "")), "IN@QM2 by QM2@QM1");
    EXPECT_EQ(route(at("VIA", "QM2")), "VIA@QM2 by QM2@QM1");
    EXPECT_EQ(route(at("X", "QM4")), "X@QM4 by LINK@QM1");
    EXPECT_EQ(route(at("X", "TWO")), "X@QM2 by QM2@QM1");
    EXPECT_EQ(route(at("Q", "HERE")), "Q@QM1 by Q@QM1");
    EXPECT_EQ(route(at("FAR", "HERE")), "IN@QM2 by QM2@QM1");
    EXPECT_EQ(route(at("X", "QM9")), "MQRC_UNKNOWN_REMOTE_Q_MGR");
    alter("QM1", {{MQCA_DEF_XMIT_Q_NAME, "LINK"}});
    EXPECT_EQ(route(at("X", "QM9")), "X@QM9 by LINK@QM1");
    EXPECT_EQ(route(at("X", "ALIAS")), "X@ALIAS by LINK@QM1");
    EXPECT_EQ(route(at("X", "QM2")), "X@QM2 by QM2@QM1");
    EXPECT_EQ(addressed(put_to(at("X", "TWO"), text("m"))->resolved), "X@QM2");
    EXPECT_EQ(addressed(put_to(at("X", "TWO"), text("m", MQPMO_RESOLVE_LOCAL_Q))->resolved),
              "QM2@QM1");
}

TEST_F(Routing, EachBrokenRouteHasItsReason) {
    define_remote("NO.XMITQ", "IN", "QM2", "MISSING");
    define_remote("BY.REMOTE", "IN", "QM2", "FAR");
    define_remote("BY.NORMAL", "IN", "QM2", "Q");
    define_remote("TO.REMOTE", "IN", "FAR");
    define_remote("NO.OWNER", "IN", "", "QM2");
    define_remote("TO.SELF", "Q", "QM1", "QM2");
    EXPECT_EQ(route(at("NO.XMITQ", "")), "MQRC_UNKNOWN_XMIT_Q");
    EXPECT_EQ(route(at("BY.REMOTE", "")), "MQRC_XMIT_Q_TYPE_ERROR");
    EXPECT_EQ(route(at("TO.REMOTE", "")), "MQRC_XMIT_Q_TYPE_ERROR");
    EXPECT_EQ(route(at("BY.NORMAL", "")), "MQRC_XMIT_Q_USAGE_ERROR");
    EXPECT_EQ(route(at("X", "Q")), "MQRC_XMIT_Q_USAGE_ERROR");
    EXPECT_EQ(route(at("NO.OWNER", "")), "MQRC_UNKNOWN_REMOTE_Q_MGR");
    EXPECT_EQ(route(at("TO.SELF", "")), "MQRC_UNKNOWN_REMOTE_Q_MGR");
    EXPECT_EQ(route(at("", "QM2")), "MQRC_REMOTE_Q_NAME_ERROR");
    for (const auto& [name, reason] : {std::pair{"MISSING", "MQRC_UNKNOWN_DEF_XMIT_Q"},
                                       {"FAR", "MQRC_DEF_XMIT_Q_TYPE_ERROR"},
                                       {"Q", "MQRC_DEF_XMIT_Q_USAGE_ERROR"}}) {
        alter("QM1", {{MQCA_DEF_XMIT_Q_NAME, name}});
        EXPECT_EQ(route(at("X", "QM9")), reason);
    }
    for (const std::int32_t option : {MQOO_INPUT_SHARED, MQOO_BROWSE, MQOO_INQUIRE, MQOO_SET}) {
        EXPECT_EQ(reason_of(app->open(at("X", "QM2"), option)), Reason::option_not_valid_for_type);
    }
    EXPECT_EQ(reason_of(app->open("FAR", MQOO_BROWSE)), Reason::option_not_valid_for_type);
}

TEST_F(Routing, ABrokenRouteMakesAnEvent) {
    constexpr std::string_view events = "SYSTEM.ADMIN.QMGR.EVENT";
    define_remote("BROKEN", "IN", "QM2", "FAR");
    rig.runtime.run_until_idle();
    const std::int32_t earlier = depth(events);
    EXPECT_FALSE(app->open("BROKEN", MQOO_OUTPUT));
    alter("QM1", {{MQIA_REMOTE_EVENT, MQEVR_ENABLED}});
    EXPECT_FALSE(app->open("BROKEN", MQOO_OUTPUT));
    rig.runtime.run_until_idle();
    ASSERT_EQ(depth(events), earlier + 1);
    for (std::int32_t count = 0; count < earlier; ++count) {
        take(events);
    }
    const auto event = message::pcf::decode(take(events).data.view()).value();
    EXPECT_EQ(event.header.reason, MQRC_XMIT_Q_TYPE_ERROR);
    const auto value = [&](std::int32_t selector) {
        const auto found =
            std::ranges::find(event.parameters, selector, &message::pcf::Parameter::selector);
        return found == event.parameters.end() ? message::pcf::Value{} : found->value;
    };
    EXPECT_EQ(unpadded(std::get<message::pcf::Text>(value(MQCA_XMIT_Q_NAME)).characters), "FAR");
    EXPECT_EQ(std::get<std::int32_t>(value(MQIA_Q_TYPE)), MQQT_REMOTE);
}

TEST_F(Routing, ATransmissionQueueHoldsBothDescriptors) {
    alter("FAR", {{MQIA_DEF_PERSISTENCE, MQPER_PERSISTENT}, {MQIA_DEF_PRIORITY, 6}});
    Descriptor own = app->put_one("FAR", text("data", MQPMO_NONE,
                                              {.report = MQRO_COA | MQRO_COD | MQRO_EXPIRATION,
                                               .expiry = 600,
                                               .ccsid = 500,
                                               .format = Format{MQFMT_STRING},
                                               .correlation_id = correlation("c"),
                                               .reply_queue = QueueName{"Q"}}))
                         ->descriptor;
    own.priority = 6;
    own.persistence = Persistence::persistent;
    own.reply_queue_manager = QueueManagerName{"QM1"};
    cut_power_and_restart();
    rig.runtime.pass(10s);
    const Delivery got = take("QM2", MQGMO_PROPERTIES_FORCE_MQRFH2 | MQGMO_SYNCPOINT_IF_PERSISTENT);
    must(app->commit());
    EXPECT_EQ(got.length, 428U + 4U);
    const Transmission inside = message::read_transmission(got.data, MQENC_NATIVE).value();
    EXPECT_EQ(addressed(inside), "IN@QM2 data");
    EXPECT_EQ(inside.descriptor, own);

    const Descriptor& separate = got.descriptor;
    EXPECT_EQ(separate.format.view(), "MQXMIT");
    EXPECT_EQ(separate.report, MQRO_EXPIRATION);
    EXPECT_NEAR(separate.expiry, 500, 10);
    EXPECT_EQ(separate.priority, 6);
    EXPECT_EQ(separate.correlation_id.bytes, own.message_id.bytes);
    EXPECT_NE(separate.message_id, own.message_id);
    EXPECT_EQ(separate.identity, own.identity);
    EXPECT_EQ(separate.origin.application_type, MQAT_QMGR);
    EXPECT_EQ(separate.origin.application_name.view(), "QM1");
    EXPECT_EQ(drain(), Texts{});
}

TEST_F(Routing, TheFirstDefinitionGivesDefaultsAndAnyMayInhibit) {
    define_remote("TWO", "", "QM2");
    alter("TWO", {{MQIA_DEF_PRIORITY, 3}});
    alter("QM2", {{MQIA_DEF_PRIORITY, 8}, {MQIA_DEF_PERSISTENCE, MQPER_PERSISTENT}});
    must(put_to(at("X", "TWO"), text("m")));
    const Descriptor by_alias = sent().descriptor;
    EXPECT_EQ(by_alias.priority, 3);
    EXPECT_EQ(by_alias.persistence, Persistence::not_persistent);
    must(put_to(at("X", "QM2"), text("m")));
    EXPECT_EQ(sent().descriptor.priority, 8);
    for (const char* name : {"TWO", "QM2"}) {
        alter(name, {{MQIA_INHIBIT_PUT, MQQA_PUT_INHIBITED}});
        EXPECT_EQ(reason_of(put_to(at("X", "TWO"), text("m"))), Reason::put_inhibited);
        alter(name, {{MQIA_INHIBIT_PUT, MQQA_PUT_ALLOWED}});
    }
}

TEST_F(Routing, OnlyForceChangesARouteUnderItsHandles) {
    alter("QM1", {{MQCA_DEF_XMIT_Q_NAME, "QM2"}});
    const HandleId far = app->open("FAR", MQOO_OUTPUT | MQOO_INQUIRE)->handle;
    const HandleId by_default = app->open(at("X", "QM9"), MQOO_OUTPUT)->handle;
    EXPECT_EQ(app->inquire(far, {{MQIA_Q_TYPE}, 1})->values.integers, std::vector{MQQT_REMOTE});
    EXPECT_EQ(try_alter("QM1", {{MQCA_DEF_XMIT_Q_NAME, ""}}), Reason::object_in_use);
    EXPECT_EQ(try_alter("QM1", {{MQCA_DEF_XMIT_Q_NAME, ""}}, true), Reason::none);
    EXPECT_EQ(reason_of(app->put(by_default, text("m"))), Reason::object_changed);
    EXPECT_EQ(reason_of(app->put(far, text("m"))), Reason::none);
    EXPECT_EQ(try_alter("QM2", {{MQIA_USAGE, MQUS_NORMAL}}), Reason::object_in_use);
    EXPECT_EQ(try_alter("FAR", {{MQCA_XMIT_Q_NAME, "QM2"}}, true), Reason::none);
    EXPECT_EQ(reason_of(app->put(far, text("m"))), Reason::object_changed);
}

TEST_F(Routing, AuthorityIsOnTheNameThatIsOpened) {
    allow(ObjectType::queue, "**", {});
    allow(ObjectType::remote_queue_manager, "**", {});
    allow(ObjectType::queue, "FAR", {Authority::put});
    allow(ObjectType::queue, "Q", {Authority::put});
    EXPECT_EQ(route(at("FAR", "")), "IN@QM2 by QM2@QM1");
    EXPECT_THAT(app->open(at("Q", "QM2"), MQOO_OUTPUT).error().explanation,
                HasSubstr("lacks PUT on remote queue manager 'QM2'"));

    // A report is no way round that.
    put("m", MQPMO_NONE,
        {.report = MQRO_COA,
         .reply_queue = QueueName{"Q"},
         .reply_queue_manager = QueueManagerName{"QM2"}});
    EXPECT_EQ(depth("QM2"), 0);
    EXPECT_EQ(depth("DEAD"), 1);

    allow(ObjectType::queue, "QM2", {Authority::put});
    EXPECT_EQ(route(at("Q", "QM2")), "Q@QM2 by QM2@QM1");
    allow(ObjectType::queue, "QM2", {});
    allow(ObjectType::remote_queue_manager, "QM2", {Authority::put});
    EXPECT_EQ(route(at("Q", "QM2")), "Q@QM2 by QM2@QM1");
    EXPECT_EQ(route(at("QM2", "")), "MQRC_NOT_AUTHORIZED");
}

TEST_F(Routing, PropertiesOutlastAnyPropctl) {
    alter("QM2", {{MQIA_PROPERTY_CONTROL, MQPROP_NONE}});
    message::PropertySet properties;
    properties.set("colour", std::string{"red"});
    const Bytes header = message::write_rfh2(properties, message::lone_rfh2, {});
    PutRequest request = text(text_of(header));
    message::lone_rfh2.apply_to(request.descriptor);
    must(app->put_one("FAR", request));
    const Transmission inside = sent();
    EXPECT_EQ(message::read_properties(inside.descriptor, inside.data.view()).value(), properties);
}

TEST_F(Routing, AnExpiryReportIsOnTheMessageInside) {
    const MessageId id = app->put_one("FAR", text("data", MQPMO_NONE,
                                                  {.report = MQRO_EXPIRATION_WITH_FULL_DATA,
                                                   .expiry = 10,
                                                   .format = Format{MQFMT_STRING},
                                                   .reply_queue = QueueName{"Q"}}))
                             ->descriptor.message_id;
    rig.runtime.pass(6min);
    rig.runtime.run_until_idle();
    const Delivery report = take("Q");
    EXPECT_EQ(shown(report), "data");
    EXPECT_EQ(report.descriptor.feedback, MQFB_EXPIRATION);
    EXPECT_EQ(report.descriptor.format.view(), "MQSTR");
    EXPECT_EQ(report.descriptor.correlation_id.bytes, id.bytes);
}

TEST_F(Routing, ReportsListsCopiesAndPublicationsGoAbroad) {
    put("reported", MQPMO_NONE,
        {.report = MQRO_COA_WITH_DATA | MQRO_COD, .reply_queue = QueueName{"FAR"}});
    EXPECT_EQ(addressed(sent()), "IN@QM2 reported");
    must(get());
    EXPECT_EQ(sent().descriptor.feedback, MQFB_COD);

    must(put_to({.destinations = {{QueueName{"FAR"}}, {QueueName{"X"}, QueueManagerName{"QM2"}}}},
                text("listed")));
    EXPECT_EQ(addressed(sent()), "IN@QM2 listed");
    EXPECT_EQ(addressed(sent()), "X@QM2 listed");

    alter("Q", {{MQCA_STREAM_QUEUE_NAME, "FAR"}});
    put("copied");
    EXPECT_EQ(addressed(sent()), "IN@QM2 copied");

    define(
        Kind::subscription, "DEFINED",
        {{MQCA_TOPIC_STRING, "a"}, {MQCACF_DESTINATION, "Q"}, {MQCACF_DESTINATION_Q_MGR, "QM2"}});
    const SubscribeRequest request{{.options = {MQSO_CREATE}, .topic_string = "b"},
                                   app->open(at("X", "QM2"), MQOO_OUTPUT)->handle};
    must(rig.await<Subscribed>(
        [&](auto done) { app->connection->subscribe(request, std::move(done)); }));
    for (const auto& [topic, start] : {std::pair{"a", "Q@QM2 RFH "}, {"b", "X@QM2 RFH "}}) {
        must(put_to({.type = MQOT_TOPIC, .topic_string = topic}, text("published")));
        EXPECT_THAT(addressed(sent()),
                    testing::AllOf(testing::StartsWith(start), testing::EndsWith("published")));
    }
}

TEST_F(Routing, ADelayedMessageWaitsHere) {
    PutRequest request = text("later", MQPMO_NONE, persistent);
    request.delay = 5s;
    const MessageId id = put_to(at("X", "QM2"), request)->descriptor.message_id;
    must(app->put_one("FAR", request));
    alter("QM2", {{MQIA_MAX_Q_DEPTH, 1}});
    rig.await_durable();
    cut_power_and_restart();
    EXPECT_EQ(depth("QM2"), 0);
    rig.runtime.pass(6s);
    rig.runtime.run_until_idle();
    const Transmission first = sent();
    EXPECT_EQ(addressed(first), "X@QM2 later");
    EXPECT_EQ(first.descriptor.message_id, id);
    Delivery letter;
    const MQDLH header = dead_letter(letter);
    EXPECT_EQ(unpadded({header.DestQName, sizeof header.DestQName}), "IN");
    EXPECT_EQ(shown(letter), "later");
}

TEST_F(Routing, AHeaderForAnOrdinaryQueueDoesNotAddressItsDeadLetter) {
    must(app->put_one("FAR", text("m")));
    const Delivery got = take("QM2");
    must(app->put_one("Q", {.descriptor = got.descriptor, .body = got.data, .delay = 1s}));
    alter("Q", {{MQIA_INHIBIT_PUT, MQQA_PUT_INHIBITED}});
    rig.runtime.pass(2s);
    rig.runtime.run_until_idle();
    Delivery letter;
    const MQDLH header = dead_letter(letter);
    EXPECT_EQ(unpadded({header.DestQName, sizeof header.DestQName}), "Q");
}

TEST_F(Routing, AnOwnHeaderMustBeValid) {
    EXPECT_EQ(reason_of(app->put_one("QM2", text(std::string(500, 'x'), MQPMO_NONE,
                                                 {.format = Format{MQFMT_XMIT_Q_HEADER}}))),
              Reason::xqh_error);
    must(app->put_one("FAR", text("m")));
    const Delivery got = take("QM2");
    must(app->put_one("QM2", {.descriptor = got.descriptor, .body = got.data}));
    EXPECT_EQ(addressed(sent()), "IN@QM2 m");
}

TEST_F(Routing, ATransmissionQueueTriggersWithoutAProcess) {
    alter("QM2", {{MQIA_TRIGGER_CONTROL, MQTC_ON},
                  {MQCA_INITIATION_Q_NAME, "Q"},
                  {MQCA_TRIGGER_DATA, "QM1.QM2"}});
    must(app->put_one("FAR", text("m")));
    rig.runtime.run_until_idle();
    EXPECT_EQ(unpadded(shown(get()).substr(offsetof(MQTM, TriggerData), 64)), "QM1.QM2");
}

}  // namespace
}  // namespace quoin::engine
