// Topics, subscriptions and namelists, through the library.
#include <array>

#include <gmock/gmock.h>

#include "tests/mqi/consumer.hpp"

namespace quoin::mqi_test {
namespace {

constexpr MQLONG managed = MQSO_CREATE | MQSO_MANAGED;
constexpr MQLONG durable = managed | MQSO_RESUME | MQSO_DURABLE;

/// The text may lie in memory that cannot be written.
MQCHARV string_of(std::string_view text) {
    return {const_cast<char*>(text.data()), 0, 0, static_cast<MQLONG>(text.size()), MQCCSI_APPL};
}

MQCHARV room_in(std::string& buffer) {
    return {buffer.data(), 0, static_cast<MQLONG>(buffer.size()), 0, MQCCSI_APPL};
}

MQSD subscription_to(std::string_view topic, MQLONG options, std::string_view name = {}) {
    MQSD descriptor{MQSD_DEFAULT};
    descriptor.Options = options;
    descriptor.ObjectString = string_of(topic);
    descriptor.SubName = string_of(name);
    return descriptor;
}

struct Subscriber {
    Subscriber(Application& app, MQSD given, MQHOBJ destination = MQHO_NONE)
        : descriptor(given), queue(destination) {
        MQLONG completion = -1;
        MQSUB(app.connection, &descriptor, &queue, &handle, &completion, &reason);
    }

    MQSD descriptor;
    MQHOBJ queue;
    MQHOBJ handle = MQHO_NONE;
    MQLONG reason = -1;
};

MQOD topic_named(std::string_view object, std::string_view string) {
    MQOD topic = object_named(object);
    topic.Version = MQOD_VERSION_4;
    topic.ObjectType = MQOT_TOPIC;
    topic.ObjectString = string_of(string);
    return topic;
}

MQLONG publish(Application& app, std::string_view topic, std::string data,
               MQLONG options = MQPMO_NONE, MQLONG persistence = MQPER_PERSISTENT) {
    MQOD object = topic_named("", topic);
    MQMD descriptor = new_descriptor();
    descriptor.Persistence = persistence;
    MQPMO put{MQPMO_DEFAULT};
    put.Options = options;
    MQLONG completion = -1;
    MQLONG reason = -1;
    MQPUT1(app.connection, &object, &descriptor, &put, static_cast<MQLONG>(data.size()),
           data.data(), &completion, &reason);
    return reason;
}

FOR_EACH_BINDING(Topics);

TEST_P(Topics, APublicationReachesManagedAndProvidedQueues) {
    const std::string pattern = queue_name + "/+";
    const std::string object = define("TOPICSTR('" + queue_name + "')", "TOPIC");
    Subscriber own{app, subscription_to(pattern, MQSO_CREATE), queue};
    const Subscriber other{app, subscription_to(pattern, managed)};
    ASSERT_EQ(own.reason, MQRC_NONE);
    ASSERT_EQ(other.reason, MQRC_NONE);
    EXPECT_EQ(own.queue, queue);

    MQOD topic = topic_named(object, "news");
    std::string resolved(6, '?');
    topic.ResObjectString = room_in(resolved);
    MQHOBJ handle = MQHO_NONE;
    ASSERT_EQ(app.try_open(topic, MQOO_OUTPUT, handle), MQRC_NONE);
    EXPECT_EQ(topic.ResolvedType, MQOT_TOPIC);
    EXPECT_EQ(topic.ResObjectString.VSLength, queue_name.size() + 5);
    EXPECT_EQ(resolved, queue_name.back() + std::string{"/news"});

    ASSERT_EQ(app.put(handle, "first"), MQRC_NONE);
    const Got got = app.get(queue);
    EXPECT_EQ(got.data, "first");
    EXPECT_EQ(bytes(got.descriptor.CorrelId), bytes(own.descriptor.SubCorrelId));
    ASSERT_EQ(app.close(own.handle), MQRC_NONE);
    ASSERT_EQ(app.put(handle, "second"), MQRC_NONE);
    EXPECT_EQ(app.drain(queue), "");
    EXPECT_EQ(app.drain(other.queue), "first second");
    EXPECT_EQ(publish(app, queue_name, "", MQPMO_WARN_IF_NO_SUBS_MATCHED), MQRC_NO_SUBS_MATCHED);
}

TEST_P(Topics, AResumeOpensTheQueueThatAnAdministratorChose) {
    const std::string name =
        define("TOPICSTR('" + queue_name + "') DEST(" + queue_name + ")", "SUB");
    ASSERT_EQ(publish(app, queue_name, "kept"), MQRC_NONE);
    const Subscriber resumed{app, subscription_to("", MQSO_RESUME, name)};
    ASSERT_EQ(resumed.reason, MQRC_NONE);
    EXPECT_EQ(app.drain(resumed.queue), "kept");
}

/// There are more to refuse than one turn of the selector allows.
TEST_P(Topics, AConsumerSelectsAmongPublicationsAndOutwaitsALock) {
    Application other{GetParam()};
    const MQHOBJ others = other.open(queue_name);
    const Subscriber all{other, subscription_to(queue_name + "/+", MQSO_CREATE), others};
    ASSERT_EQ(publish(other, queue_name + "/wanted", "locked"), MQRC_NONE);
    for (int count = 0; count < 300; ++count) {
        ASSERT_EQ(publish(other, queue_name + "/dull", "dull", MQPMO_SYNCPOINT), MQRC_NONE);
    }
    ASSERT_EQ(other.get(others, {.options = MQGMO_BROWSE_FIRST | MQGMO_LOCK}).data, "locked");

    MQOD object = object_named(queue_name);
    object.SelectionString = string_of("MQTopicString LIKE '%/wanted'");
    MQHOBJ selecting = MQHO_NONE;
    ASSERT_EQ(app.try_open(object, MQOO_INPUT_SHARED, selecting), MQRC_NONE);
    Consumer consumer{app, selecting};
    ASSERT_EQ(consumer.manage(), MQRC_NONE);
    ASSERT_EQ(control(app, MQOP_START), MQRC_NONE);
    ASSERT_EQ(publish(other, queue_name + "/wanted", "last", MQPMO_SYNCPOINT), MQRC_NONE);
    ASSERT_EQ(other.commit(), MQRC_NONE);
    consumer.await("last");
    other.get(others, {.options = MQGMO_UNLOCK});
    consumer.await("locked");
    EXPECT_EQ(consumer.story(), "last locked");
}

TEST_P(Topics, TheLongestStringsComeBackOnAResume) {
    const std::string topic(10'240, '/');
    const std::string name = queue_name + std::string(10'240 - queue_name.size(), 'n');
    const std::string data(10'240, 'd');
    const std::string selector = "x <> '" + std::string(10'233, 's') + "'";
    MQSD made = subscription_to(topic, durable, name);
    made.SubUserData = string_of(data);
    made.SelectionString = string_of(selector);
    Subscriber first{app, made};
    ASSERT_EQ(first.reason, MQRC_NONE);
    ASSERT_EQ(app.close(first.handle, MQCO_KEEP_SUB), MQRC_NONE);

    std::array<std::string, 4> rooms;
    rooms.fill(std::string(10'240, '?'));
    MQSD resuming = subscription_to("", MQSO_RESUME, name);
    resuming.ObjectString = room_in(rooms[0]);
    resuming.SubUserData = room_in(rooms[1]);
    resuming.SelectionString = room_in(rooms[2]);
    resuming.ResObjectString = room_in(rooms[3]);
    Subscriber second{app, resuming};
    ASSERT_EQ(second.reason, MQRC_NONE);
    EXPECT_TRUE((rooms == std::array{topic, data, selector, topic}));
    EXPECT_EQ(app.close(second.handle, MQCO_REMOVE_SUB), MQRC_NONE);
    EXPECT_EQ(Subscriber(app, resuming).reason, MQRC_NO_SUBSCRIPTION);
}

TEST_P(Topics, ARetainedPublicationIsSentOnRequest) {
    const Subscriber asking{app,
                            subscription_to(queue_name, managed | MQSO_PUBLICATIONS_ON_REQUEST)};
    MQSUBRQ(app.connection, asking.handle, MQSR_ACTION_PUBLICATION, nullptr, &completion, &reason);
    EXPECT_EQ(reason, MQRC_NO_RETAINED_MSG);
    ASSERT_EQ(publish(app, queue_name, "state", MQPMO_RETAIN), MQRC_NONE);
    MQSRO options{MQSRO_DEFAULT};
    MQSUBRQ(app.connection, asking.handle, MQSR_ACTION_PUBLICATION, &options, &completion, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    EXPECT_EQ(options.NumPubs, 1);
    EXPECT_EQ(app.drain(asking.queue), "state");

    MQSUBRQ(app.connection, queue, MQSR_ACTION_PUBLICATION, &options, &completion, &reason);
    EXPECT_EQ(reason, MQRC_HOBJ_ERROR);
    options.Version = 2;
    MQSUBRQ(app.connection, asking.handle, MQSR_ACTION_PUBLICATION, &options, &completion, &reason);
    EXPECT_EQ(reason, MQRC_SRO_ERROR);
}

TEST_P(Topics, TheTopicDecidesWhetherAPutWaitsForItsAnswer) {
    const std::string object =
        define("TOPICSTR('" + queue_name + "') DEFPRESP(ASYNC) PUB(DISABLED)", "TOPIC");
    MQOD topic = topic_named(object, "below");
    MQHOBJ handle = MQHO_NONE;
    ASSERT_EQ(app.try_open(topic, MQOO_OUTPUT, handle), MQRC_NONE);
    EXPECT_EQ(app.put(handle, "", MQPMO_SYNC_RESPONSE), MQRC_PUT_INHIBITED);
    EXPECT_EQ(app.put(handle, ""), MQRC_NONE);
    MQSTS status{MQSTS_DEFAULT};
    MQSTAT(app.connection, MQSTAT_TYPE_ASYNC_ERROR, &status, &completion, &reason);
    EXPECT_EQ(status.Reason, MQRC_PUT_INHIBITED);
}

TEST_P(Topics, BadDescriptorsAreRefused) {
    const auto reason_with = [&](auto spoil) {
        MQSD descriptor = subscription_to("t", managed);
        spoil(descriptor);
        const Subscriber refused{app, descriptor};
        EXPECT_EQ(refused.handle, MQHO_UNUSABLE_HOBJ);
        return refused.reason;
    };
    EXPECT_EQ(reason_with([](MQSD& it) { it.StrucId[0] = 'X'; }), MQRC_SD_ERROR);
    EXPECT_EQ(reason_with([](MQSD& it) { it.ObjectString.VSLength = 10'241; }),
              MQRC_OBJECT_STRING_ERROR);
    EXPECT_EQ(reason_with([](MQSD& it) { it.SubName.VSLength = 3; }), MQRC_SUB_NAME_ERROR);
    EXPECT_EQ(reason_with([](MQSD& it) { it.SubUserData.VSLength = 3; }), MQRC_SUB_USER_DATA_ERROR);
    EXPECT_EQ(reason_with([](MQSD& it) { it.ResObjectString.VSBufSize = 3; }),
              MQRC_RES_OBJECT_STRING_ERROR);
}

TEST_P(Topics, ANamelistGivesItsNames) {
    MQOD object = object_named(define("NAMES(ONE, 'two')", "NAMELIST"));
    object.ObjectType = MQOT_NAMELIST;
    MQHOBJ handle = MQHO_NONE;
    EXPECT_EQ(app.try_open(object, MQOO_OUTPUT, handle), MQRC_OPTION_NOT_VALID_FOR_TYPE);
    ASSERT_EQ(app.try_open(object, MQOO_INQUIRE, handle), MQRC_NONE);
    EXPECT_EQ(app.inquire(handle, MQIA_NAME_COUNT), 2);
    MQLONG selector = MQCA_NAMES;
    std::string names(96, '?');
    MQINQ(app.connection, handle, 1, &selector, 0, nullptr, 96, names.data(), &completion, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    EXPECT_EQ(names, "ONE" + std::string(45, ' ') + "two" + std::string(45, ' '));
}

TEST(TopicsAfterAKill, OnlyWhatIsDurableAndPersistentIsLeft) {
    Server server{"TOPICS"};
    {
        Application app{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
        ASSERT_EQ(Subscriber(app, subscription_to("t/#", durable, "KEPT")).reason, MQRC_NONE);
        ASSERT_EQ(Subscriber(app, subscription_to("t/#", managed, "PASSING")).reason, MQRC_NONE);
        ASSERT_EQ(publish(app, "t/a", "replaced", MQPMO_RETAIN), MQRC_NONE);
        ASSERT_EQ(publish(app, "t/a", "retained", MQPMO_RETAIN), MQRC_NONE);
        ASSERT_EQ(publish(app, "t/b", "fleeting", MQPMO_RETAIN, MQPER_NOT_PERSISTENT), MQRC_NONE);
        ASSERT_EQ(publish(app, "t/a", "uncommitted", MQPMO_RETAIN | MQPMO_SYNCPOINT), MQRC_NONE);
        server.kill();
    }
    server.start();
    // Two copies for KEPT, and one that is retained.
    EXPECT_THAT(server.log(), testing::HasSubstr("Recovered 3 persistent messages"));
    Application app{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
    EXPECT_EQ(Subscriber(app, subscription_to("", MQSO_RESUME, "PASSING")).reason,
              MQRC_NO_SUBSCRIPTION);
    EXPECT_EQ(app.drain(Subscriber(app, subscription_to("t/#", managed)).queue), "retained");
    ASSERT_EQ(publish(app, "t/c", "later"), MQRC_NONE);
    EXPECT_EQ(app.drain(Subscriber(app, subscription_to("", MQSO_RESUME, "KEPT")).queue),
              "replaced retained later");
}

}  // namespace
}  // namespace quoin::mqi_test
