// Publish and subscribe in the engine, and its MQSC.
#include <cstring>
#include <random>

#include "message/rfh2.hpp"
#include "tests/admin/topics_fixture.hpp"

namespace quoin::engine {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Publishing = TopicsTest;
using Subscribing = TopicsTest;
using Retaining = TopicsTest;
using TopicCommands = TopicsTest;

TEST_F(Publishing, WildcardsChooseTopics) {
    const Texts topics{"a", "a/b", "a/b/c", "a//c", "/a", "ab", "x/b/c", "a/é", "a/*"};
    const std::vector<std::tuple<std::string, std::int32_t, Texts>> cases{
        {"a/b", 0, {"a/b"}},
        {"a/#", 0, {"a", "a/b", "a/b/c", "a//c", "a/é", "a/*"}},
        {"+/+/c", 0, {"a/b/c", "a//c", "x/b/c"}},
        {"#/c", 0, {"a/b/c", "a//c", "x/b/c"}},
        {"/#", 0, {"/a"}},
        {"a#", 0, {}},
        {"a/*", 0, {"a/*"}},
        {"a/?", MQSO_WILDCARD_CHAR, {"a/b", "a/é", "a/*"}},
        {"a*c", MQSO_WILDCARD_CHAR, {"a/b/c", "a//c"}},
        {"a/%*", MQSO_WILDCARD_CHAR, {"a/*"}},
        {"a/#", MQSO_WILDCARD_CHAR, {}}};
    std::vector<Subscribed> all;
    all.reserve(cases.size());
    for (const auto& [pattern, scheme, expected] : cases) {
        all.push_back(subscribe(pattern, managed | scheme));
    }
    publish_to(topics);
    for (std::size_t index = 0; index < cases.size(); ++index) {
        EXPECT_EQ(received(all[index]), std::get<Texts>(cases[index])) << index;
    }
}

TEST_F(Publishing, TopicsInheritFromTheNearestObjectThatDecides) {
    ok("DEFINE TOPIC(A) TOPICSTR('a') DEFPSIST(YES) DEFPRTY(3) PUB(DISABLED) DURSUB(NO)");
    ok("DEFINE TOPIC(B) TOPICSTR('a/b') DEFPRTY(7) PUB(ENABLED) SUB(DISABLED)");
    const Subscribed all = subscribe("#");
    EXPECT_EQ(publish("a/x", text("")), Reason::put_inhibited);
    publish_to({"a/b/c", "ab"});
    const message::Descriptor first = next(all)->descriptor;
    EXPECT_EQ(first.priority, 7);
    EXPECT_EQ(first.persistence, Persistence::persistent);
    EXPECT_EQ(next(all)->descriptor.persistence, Persistence::not_persistent);
    EXPECT_EQ(reason_of(try_subscribe({.options = {managed}, .topic_string = "a/b/+"})),
              Reason::sub_inhibited);
    const auto refused = try_subscribe({.options = {durable}, .topic_string = "a/x", .name = "S"});
    EXPECT_EQ(reason_of(refused), Reason::durability_not_allowed);
    EXPECT_THAT(refused.error().explanation, HasSubstr("ALTER TOPIC('A') DURSUB(YES)"));

    ok("DELETE TOPIC(A)");
    ok("DELETE TOPIC(SYSTEM.BASE.TOPIC)");
    publish_to({"a/x"});
    EXPECT_EQ(next(all)->descriptor.priority, 0);
}

TEST_F(Publishing, ABlockKeepsATopicFromWiderWildcards) {
    ok("DEFINE TOPIC(B) TOPICSTR('a/b') WILDCARD(BLOCK)");
    const Subscribed wide = subscribe("a/#");
    const Subscribed narrow = subscribe("a/b/#");
    publish_to({"a/x", "a/b", "a/b/c"});
    EXPECT_THAT(received(wide), ElementsAre("a/x"));
    EXPECT_THAT(received(narrow), ElementsAre("a/b", "a/b/c"));
}

TEST_F(Publishing, AnObjectAStringOrAnAliasNamesTheTopic) {
    ok("DEFINE TOPIC(A) TOPICSTR('a')");
    ok("DEFINE QALIAS(ALIAS) TARGTYPE(TOPIC) TARGET(A) DEFPRTY(5)");
    const auto topic_of = [&](std::string_view name, std::string string) {
        const auto opened = app->open(
            {.type = MQOT_TOPIC, .name = QueueName{name}, .topic_string = std::move(string)},
            MQOO_OUTPUT);
        return opened ? opened->resolved.topic_string : std::string{name_of(opened.error().reason)};
    };
    EXPECT_EQ(topic_of("A", ""), "a");
    EXPECT_EQ(topic_of("A", "/b"), "a//b");
    EXPECT_EQ(topic_of("", ""), "MQRC_UNKNOWN_OBJECT_NAME");
    EXPECT_EQ(topic_of("B", "b"), "MQRC_UNKNOWN_OBJECT_NAME");
    EXPECT_EQ(topic_of("A", std::string(10'239, 'x')), "MQRC_TOPIC_STRING_ERROR");
    EXPECT_EQ(reason_of(app->open("ALIAS", MQOO_INPUT_SHARED)), Reason::option_not_valid_for_type);

    const Subscribed subscribed = subscribe("a");
    must(app->put_one("ALIAS", text("by alias")));
    EXPECT_EQ(next(subscribed)->descriptor.priority, 5);
    ok("ALTER QALIAS(ALIAS) PUT(DISABLED)");
    EXPECT_EQ(reason_of(app->put_one("ALIAS", text(""))), Reason::put_inhibited);
    ok("ALTER QMGR PSMODE(DISABLED)");
    EXPECT_EQ(topic_of("A", ""), "MQRC_PUBSUB_INHIBITED");
}

TEST_F(Publishing, CopiesArriveWithTheCommitOrNotAtAll) {
    const Subscribed one = subscribe("t");
    const Subscribed two = subscribe("t", durable, "TWO");
    must(app->back_out());
    ASSERT_EQ(publish("t", text("dropped", MQPMO_SYNCPOINT | MQPMO_RETAIN, persistent)),
              Reason::none);
    must(app->back_out());
    ASSERT_EQ(publish("t", text("kept", MQPMO_SYNCPOINT, persistent)), Reason::none);
    EXPECT_THAT(received(one), IsEmpty());
    ASSERT_EQ(publish("t", text("alone", MQPMO_NONE, persistent)), Reason::none);
    must(app->commit());
    EXPECT_THAT(received(one), ElementsAre("kept", "alone"));
    EXPECT_THAT(received(two), ElementsAre("kept", "alone"));
    EXPECT_THAT(received(subscribe("t")), IsEmpty());
    ok("ALTER QMGR MAXUMSGS(2)");
    EXPECT_EQ(publish("t", text("", MQPMO_SYNCPOINT)), Reason::syncpoint_limit_reached);
}

TEST_F(Publishing, TheDeliveryRuleDecidesWhatAFullQueueMeans) {
    ok("DEFINE QLOCAL(FULL) MAXDEPTH(0)");
    ok("DEFINE TOPIC(T) TOPICSTR('t')");
    const Subscribed healthy = subscribe("t/#");
    ok("DEFINE SUB(DURABLE) TOPICSTR('t/durable') DEST(FULL)");
    subscribe({.options = {MQSO_CREATE}, .topic_string = "t/passing"},
              app->open("FULL", MQOO_OUTPUT)->handle);
    const auto outcomes = [&](const message::Descriptor& descriptor) {
        std::string letters;
        for (const char* topic : {"t/durable", "t/passing"}) {
            const Reason reason = publish(topic, text("", MQPMO_NONE, descriptor));
            EXPECT_EQ(received(healthy).size(), reason == Reason::none ? 1 : 0);
            letters += reason == Reason::publication_failure ? 'F' : '-';
        }
        return letters;
    };
    EXPECT_EQ(outcomes(persistent), "F-");
    EXPECT_EQ(outcomes({}), "--");
    ok("ALTER TOPIC(T) PMSGDLV(ALLAVAIL) NPMSGDLV(ALL)");
    EXPECT_EQ(outcomes(persistent), "--");
    EXPECT_EQ(outcomes({}), "FF");

    ok("ALTER QMGR DEADQ(Q)");
    EXPECT_EQ(outcomes({}), "--");
    MQDLH header{};
    std::memcpy(&header, get()->data.view().data(), sizeof header);
    EXPECT_EQ(header.Reason, MQRC_Q_FULL);
    ok("ALTER TOPIC(T) USEDLQ(NO)");
    EXPECT_EQ(outcomes({}), "FF");
    EXPECT_EQ(depth(), 1);
}

TEST_F(Publishing, ACopyHasTheSubscriptionsIdentityAndProperties) {
    const Subscribed subscribed = subscribe({.options = {managed | MQSO_SET_IDENTITY_CONTEXT},
                                             .topic_string = "t/+",
                                             .user_data = "<mine>",
                                             .priority = 8,
                                             .application_data = ShortText<32>{"data"}});
    const message::Descriptor sent{.message_id = MessageId::from(bytes_of("id")),
                                   .correlation_id = correlation("own"),
                                   .reply_queue = QueueName{"REPLIES"}};
    ASSERT_EQ(publish("t/a&b", text("body", MQPMO_NONE, sent)), Reason::none);
    const Delivery copy = next(subscribed, MQGMO_PROPERTIES_FORCE_MQRFH2).value();
    EXPECT_NE(copy.descriptor.message_id, sent.message_id);
    EXPECT_EQ(copy.descriptor.correlation_id, subscribed.descriptor.correlation_id);
    EXPECT_FALSE(copy.descriptor.correlation_id.is_none());
    EXPECT_EQ(copy.descriptor.priority, 8);
    EXPECT_EQ(copy.descriptor.reply_queue.view(), "REPLIES");
    EXPECT_EQ(copy.descriptor.identity.application_data.view(), "data");
    EXPECT_EQ(copy.descriptor.origin.application_name.view(), "QM1");
    const auto properties = message::read_properties(copy.descriptor, copy.data.view()).value();
    EXPECT_EQ(*properties.find("MQTopicString"), message::PropertyValue{"t/a&b"s});
    EXPECT_EQ(*properties.find("MQSubUserData"), message::PropertyValue{"<mine>"s});
    EXPECT_EQ(properties.find("MQIsRetained"), nullptr);

    // Published again as it was received, it tells nothing of the first subscription.
    subscribe({.options = {MQSO_CREATE | MQSO_SET_CORREL_ID}, .topic_string = "u"}, queue);
    ASSERT_EQ(publish("u", {.descriptor = copy.descriptor,
                            .options = {MQPMO_SUPPRESS_REPLYTO},
                            .body = copy.data}),
              Reason::none);
    const Delivery again = get(MQGMO_PROPERTIES_FORCE_MQRFH2).value();
    EXPECT_EQ(again.descriptor.correlation_id, copy.descriptor.correlation_id);
    EXPECT_TRUE(again.descriptor.reply_queue.empty());
    EXPECT_THAT(shown(again),
                AllOf(HasSubstr(">u<"), Not(HasSubstr("mine")), testing::EndsWith("body")));
}

TEST_F(Publishing, OptionsSelectorsLevelsAndGroupsNarrowTheAudience) {
    const Subscribed urgent = subscribe(
        {.options = {managed}, .topic_string = "t", .selection = "Root.MQMD.Priority > 4"});
    EXPECT_EQ(publish("t", text("dull", MQPMO_WARN_IF_NO_SUBS_MATCHED)), Reason::no_subs_matched);
    EXPECT_EQ(publish("t", text("own", MQPMO_NOT_OWN_SUBS, {.priority = 9})), Reason::none);
    EXPECT_EQ(publish("t", text("hot", MQPMO_WARN_IF_NO_SUBS_MATCHED, {.priority = 9})),
              Reason::none);
    EXPECT_EQ(publish("t", text("", MQPMO_NONE, {.group = {.flags = MQMF_MSG_IN_GROUP}})),
              Reason::msg_not_allowed_in_group);
    EXPECT_EQ(reason_of(app->put(queue, text("", MQPMO_RETAIN))), Reason::options_error);
    EXPECT_THAT(received(urgent), ElementsAre("hot"));

    const Subscribed last = subscribe("u");
    const Subscribed interceptor =
        subscribe({.options = {managed}, .topic_string = "u", .level = 5});
    PutRequest onward = text("onward");
    onward.publication_level = 4;
    publish_to({"u"});
    ASSERT_EQ(publish("u", onward), Reason::none);
    EXPECT_THAT(received(interceptor), ElementsAre("u"));
    EXPECT_THAT(received(last), ElementsAre("onward"));

    SubscriptionDescriptor member{.options = {MQSO_CREATE | MQSO_GROUP_SUB | MQSO_SET_CORREL_ID},
                                  .correlation_id = correlation("group")};
    for (const char* topic : {"g/#", "g/x"}) {
        member.topic_string = member.user_data = topic;
        subscribe(member, queue);
    }
    EXPECT_EQ(reason_of(try_subscribe(member, queue)), Reason::duplicate_group_sub);
    publish_to({"g/x"});
    EXPECT_EQ(depth(), 1);
    EXPECT_THAT(shown(get(MQGMO_PROPERTIES_FORCE_MQRFH2)), HasSubstr("<Sud>g/x<"));
}

TEST_F(Subscribing, OneThatIsNotDurableLeavesNothing) {
    const Subscribed subscribed = subscribe("t");
    publish_to({"t"}, MQPMO_NONE, persistent);
    EXPECT_EQ(reason_of(app->close(subscribed.subscription, MQCO_KEEP_SUB)),
              Reason::option_not_valid_for_type);
    EXPECT_EQ(reason_of(app->get(subscribed.subscription, with(0))), Reason::hobj_error);
    must(app->close(subscribed.subscription));
    publish_to({"t"});
    EXPECT_THAT(received(subscribed), ElementsAre("t"));
    must(app->close(subscribed.destination->handle));
    EXPECT_EQ(managed_queue_count(), 0);

    subscribe("t");
    publish_to({"t"}, MQPMO_SYNCPOINT, persistent);
    connect();
    EXPECT_EQ(managed_queue_count(), 0);
    EXPECT_EQ(publish("t", text("", MQPMO_WARN_IF_NO_SUBS_MATCHED)), Reason::no_subs_matched);
}

TEST_F(Subscribing, ADurableOneIsResumedAlteredAndRemoved) {
    const SubscriptionDescriptor wanted{.options = {durable},
                                        .topic_string = "t",
                                        .name = "S",
                                        .user_data = "old",
                                        .selection = "x IS NULL"};
    const auto reason_with = [&](std::int32_t options, auto change) {
        SubscriptionDescriptor descriptor = wanted;
        descriptor.options = {options};
        change(descriptor);
        return reason_of(try_subscribe(descriptor));
    };
    const auto same = [](auto&) {};
    constexpr std::int32_t altering = MQSO_ALTER | MQSO_DURABLE | MQSO_MANAGED;
    EXPECT_EQ(reason_with(MQSO_RESUME, same), Reason::no_subscription);
    subscribe(wanted);
    EXPECT_EQ(reason_with(durable, same), Reason::subscription_in_use);
    publish_to({"t"}, MQPMO_NONE, persistent);
    cut_power_and_restart();

    simulation::Application bob{rig, "bob"};
    EXPECT_EQ(reason_of(try_subscribe(wanted, {}, &bob)), Reason::identity_mismatch);
    EXPECT_EQ(reason_with(managed, same), Reason::sub_already_exists);
    EXPECT_EQ(reason_with(altering & ~MQSO_DURABLE, same), Reason::durability_not_alterable);
    EXPECT_EQ(reason_with(altering & ~MQSO_MANAGED, same), Reason::dest_class_not_alterable);
    EXPECT_EQ(reason_with(altering, [](auto& it) { it.topic_string = "u"; }),
              Reason::topic_not_alterable);
    EXPECT_EQ(reason_with(altering, [](auto& it) { it.selection = "y = 1"; }),
              Reason::selector_not_alterable);
    EXPECT_EQ(reason_with(altering, [](auto& it) { it.level = 2; }),
              Reason::sublevel_not_alterable);
    EXPECT_EQ(reason_with(altering, [](auto& it) { it.user_data = "new"; }), Reason::none);
    connect();

    const Subscribed resumed = subscribe({.options = {MQSO_RESUME}, .name = "S"});
    EXPECT_EQ(resumed.full_topic_string, "t");
    EXPECT_EQ(resumed.descriptor.user_data, "new");
    EXPECT_EQ(resumed.descriptor.selection, "x IS NULL");
    EXPECT_TRUE(resumed.descriptor.options.has(MQSO_DURABLE));
    EXPECT_EQ(shown(next(resumed, MQGMO_SYNCPOINT | MQGMO_NO_PROPERTIES)), "t");
    // Its queue waits for the unit of work.
    must(app->close(resumed.subscription, MQCO_REMOVE_SUB));
    must(app->close(resumed.destination->handle));
    EXPECT_EQ(managed_queue_count(), 1);
    must(app->back_out());
    wait(1s);
    EXPECT_EQ(managed_queue_count(), 0);
}

TEST_F(Subscribing, BadRequestsAreRefusedAndLeaveNothing) {
    const HandleId temporary = app->open("SYSTEM.DEFAULT.MODEL.QUEUE", MQOO_INPUT_SHARED)->handle;
    const auto reason_for = [&](SubscriptionDescriptor descriptor, HandleId destination = {}) {
        descriptor.topic_string = descriptor.topic_string.empty() ? "t" : descriptor.topic_string;
        return reason_of(try_subscribe(descriptor, destination));
    };
    EXPECT_EQ(reason_for({.options = {MQSO_MANAGED}}), Reason::options_error);
    EXPECT_EQ(reason_for({.options = {managed | MQSO_SET_CORREL_ID}}), Reason::options_error);
    EXPECT_EQ(reason_for({.options = {durable}}), Reason::sub_name_error);
    EXPECT_EQ(reason_for({.options = {MQSO_CREATE}}), Reason::hobj_error);
    EXPECT_EQ(reason_for({.options = {MQSO_CREATE | MQSO_DURABLE}, .name = "S"}, temporary),
              Reason::invalid_destination);
    EXPECT_EQ(reason_for({.options = {managed}, .expiry = -2}), Reason::sd_error);
    EXPECT_EQ(reason_for({.options = {managed}, .priority = 10}), Reason::priority_error);
    EXPECT_EQ(reason_for({.options = {managed}, .selection = "a ="}),
              Reason::selector_syntax_error);
    EXPECT_EQ(reason_for({.options = {managed | MQSO_WILDCARD_CHAR}, .topic_string = "5%"}),
              Reason::topic_string_error);
    EXPECT_EQ(reason_of(app->close(queue, MQCO_REMOVE_SUB)), Reason::option_not_valid_for_type);
    ok("ALTER QMGR MAXHANDS(3)");
    EXPECT_EQ(reason_for({.options = {durable}, .name = "S"}), Reason::handle_not_available);
    EXPECT_EQ(managed_queue_count(), 0);
    EXPECT_THAT(run("DISPLAY SBSTATUS(*)").text, HasSubstr("AMQ8147E"));
}

TEST_F(Subscribing, OneExpiresEvenAcrossARestart) {
    subscribe({.options = {durable}, .expiry = 600, .topic_string = "t", .name = "S"});
    wait(30s);
    cut_power_and_restart();
    const Subscribed resumed = subscribe("t", durable, "S");
    EXPECT_EQ(resumed.descriptor.expiry, 300);
    wait(29s);
    EXPECT_EQ(reason_of(request(resumed.subscription)), Reason::no_retained_msg);
    wait(1s);
    EXPECT_EQ(reason_of(request(resumed.subscription)), Reason::invalid_subscription);
    rig.await_durable();
    cut_power_and_restart();
    EXPECT_EQ(managed_queue_count(), 0);
}

TEST_F(Retaining, TheLatestOfEachTopicGoesToNewSubscriptions) {
    ASSERT_EQ(publish("t/a", text("old", MQPMO_RETAIN, {.persistence = Persistence::persistent})),
              Reason::none);
    publish_to({"t/a"}, MQPMO_RETAIN);
    publish_to({"t/b", "u"}, MQPMO_RETAIN, persistent);
    EXPECT_EQ(depth("SYSTEM.RETAINED.PUB.QUEUE"), 3);
    EXPECT_THAT(received(subscribe("t/#")), ElementsAre("t/a", "t/b"));
    EXPECT_THAT(received(subscribe("t/#", managed | MQSO_NEW_PUBLICATIONS_ONLY)), IsEmpty());
    EXPECT_THAT(shown(next(subscribe("u"), MQGMO_PROPERTIES_FORCE_MQRFH2)), HasSubstr("<Ret"));

    cut_power_and_restart();
    const Subscribed asking = subscribe("#", managed | MQSO_PUBLICATIONS_ON_REQUEST);
    publish_to({"v"});
    EXPECT_EQ(request(asking.subscription), 2);
    EXPECT_THAT(received(asking), ElementsAre("t/b", "u"));
    ok("CLEAR TOPICSTR('t/b') CLTRTYPE(RETAINED)");
    EXPECT_THAT(run("CLEAR TOPICSTR('t/b')").text, HasSubstr("AMQ8147E"));
    cut_power_and_restart();
    EXPECT_EQ(reason_of(request(subscribe("t/#").subscription)), Reason::no_retained_msg);
    EXPECT_THAT(received(subscribe("#")), ElementsAre("u"));
}

TEST_F(Retaining, AFailureToRetainOrToCatchUpChangesNothing) {
    const Subscribed subscribed = subscribe("t");
    ok("ALTER QLOCAL(SYSTEM.RETAINED.PUB.QUEUE) PUT(DISABLED)");
    EXPECT_EQ(publish("t", text("", MQPMO_RETAIN)), Reason::put_not_retained);
    EXPECT_THAT(received(subscribed), IsEmpty());
    ok("ALTER QLOCAL(SYSTEM.RETAINED.PUB.QUEUE) PUT(ENABLED)");
    publish_to({"u"}, MQPMO_RETAIN, persistent);
    ok("ALTER QMODEL(SYSTEM.DURABLE.MODEL.QUEUE) MAXDEPTH(0)");
    EXPECT_EQ(reason_of(try_subscribe({.options = {durable}, .topic_string = "u", .name = "S"})),
              Reason::retained_not_delivered);
    EXPECT_EQ(managed_queue_count(), 1);
    EXPECT_FALSE(rig.queue_manager->describe(Family::subscription, "S"));
}

/// The power fails at a random step of a publication, or of making or removing a subscription.
TEST_F(Retaining, ACrashAtAnyStepLeavesAllCopiesOrNone) {
    std::mt19937 random{7};
    subscribe("t", durable, "A");
    subscribe("t", durable, "B");
    Texts retained;
    std::size_t arrivals = 0;
    constexpr std::size_t rounds = 150;
    for (std::size_t round = 0; round < rounds; ++round) {
        const std::string body = std::to_string(round) + std::string(random() % 3000, '.');
        bool is_confirmed = false;
        app->connection->put_one(
            {.type = MQOT_TOPIC, .topic_string = "t"}, text(body, MQPMO_RETAIN, persistent),
            [&](const Outcome<Accepted>& put) { is_confirmed = put.has_value(); });
        admin::run_command(
            {*rig.queue_manager},
            round % 2 == 0 ? "DEFINE SUB(C) TOPICSTR('t') DESTCLAS(MANAGED)" : "DELETE SUB(C)",
            [](const admin::Response&) {});
        for (auto steps = random() % 8; steps > 0 && rig.runtime.step(); --steps) {
        }
        cut_power_and_restart();
        const Texts copies = received(subscribe("t", durable, "A"));
        ASSERT_EQ(received(subscribe("t", durable, "B")), copies) << round;
        ASSERT_TRUE(copies == Texts{body} || (copies.empty() && !is_confirmed)) << round;
        ASSERT_EQ(managed_queue_count(),
                  rig.queue_manager->describe_all(Family::subscription_status, "").size());
        retained = copies.empty() ? retained : copies;
        arrivals += copies.size();
        ASSERT_EQ(received(subscribe("t")), retained) << round;
    }
    EXPECT_GT(arrivals, 0);
    EXPECT_LT(arrivals, rounds);
}

TEST_F(TopicCommands, ATopicStringBelongsToOneObjectForGood) {
    ok("DEFINE TOPIC(A) TOPICSTR('a') TYPE(LOCAL)");
    ok("DEFINE TOPIC(A) TOPICSTR('a') DESCR(AGAIN) REPLACE");
    EXPECT_THAT(run("DEFINE TOPIC(B) TOPICSTR('a')").text, HasSubstr("topic A has that TOPICSTR"));
    EXPECT_THAT(run("DEFINE TOPIC(B)").text, HasSubstr("needs a TOPICSTR"));
    EXPECT_THAT(run("ALTER TOPIC(A) TOPICSTR('b')").text, HasSubstr("cannot change"));
    EXPECT_THAT(ok("DISPLAY TOPIC(*) TYPE(LOCAL) WHERE(DESCR EQ AGAIN)"),
                AllOf(HasSubstr("TOPIC(A)"), Not(HasSubstr("SYSTEM"))));
    ok("DELETE TOPIC(A)");
    ok("DEFINE TOPIC(B) TOPICSTR('a')");
}

TEST_F(TopicCommands, SubscriptionsAreDefinedShownAndDeleted) {
    ok("DEFINE TOPIC(A) TOPICSTR('a')");
    publish_to({"a/b"}, MQPMO_RETAIN);
    ok("DEFINE SUB('any name!') TOPICOBJ(A) TOPICSTR('+') DEST(Q) DESTCORL(c1) PSPROP(NONE)");
    EXPECT_EQ(get()->descriptor.correlation_id, correlation("\xC1"));
    EXPECT_THAT(run("DEFINE SUB(S) TOPICSTR('t')").text, HasSubstr("needs a DEST"));
    EXPECT_THAT(run("DEFINE SUB(S) TOPICSTR('t') DEST(Q) DESTCORL(XYZ)").text,
                HasSubstr("hexadecimal"));
    EXPECT_THAT(run("ALTER SUB('any name!') SELECTOR('a = 1')").text, HasSubstr("cannot change"));
    EXPECT_THAT(ok("DISPLAY SUB('any*') TOPICSTR"), HasSubstr("TOPICSTR(a/+)"));
    EXPECT_THAT(ok("DISPLAY SUB('any name!') DISTYPE(DEFINED)"), HasSubstr("TOPICSTR(+)"));

    const std::string shown_before = ok("DISPLAY SUB('any name!')");
    const std::string id = shown_before.substr(shown_before.find("SUBID("), 55);
    cut_power_and_restart();
    EXPECT_EQ(ok("DISPLAY SUB " + id), shown_before);
    ok("ALTER SUB " + id + " PUBPRTY(6)");
    publish_to({"a/c"});
    const Delivery copy = get(MQGMO_PROPERTIES_FORCE_MQRFH2).value();
    EXPECT_EQ(shown(copy), "a/c");
    EXPECT_EQ(copy.descriptor.priority, 6);
    ok("DELETE SUB " + id);
    EXPECT_THAT(run("DISPLAY SUB " + id).text, HasSubstr("AMQ8147E"));

    const Subscribed open = subscribe("t", durable, "OPEN");
    must(app->close(open.destination->handle));
    EXPECT_THAT(run("DELETE SUB(OPEN)").text, HasSubstr("AMQ8148E"));
    EXPECT_THAT(
        run("DELETE QLOCAL(" + std::string{open.destination->resolved.queue.view()} + ")").text,
        HasSubstr("belongs to subscription 'OPEN'"));
}

TEST_F(TopicCommands, StatusTellsOfTheMoment) {
    ok("DEFINE TOPIC(A) TOPICSTR('a') DEFPRTY(4)");
    subscribe("a/#", durable, "S");
    subscribe("a/b/c");
    const HandleId topic =
        app->open({.type = MQOT_TOPIC, .topic_string = "a/b/c"}, MQOO_OUTPUT)->handle;
    must(app->put(topic, text("", MQPMO_RETAIN)));
    EXPECT_THAT(ok("DISPLAY TPSTATUS('a/b/c')"),
                AllOf(HasSubstr("DEFPRTY(4)"), HasSubstr("DURSUB(YES)"), HasSubstr("RETAINED(YES)"),
                      HasSubstr("PUBCOUNT(1)"), HasSubstr("SUBCOUNT(2)")));
    EXPECT_THAT(
        ok("DISPLAY TPSTATUS('a/+') SUBCOUNT"),
        AllOf(HasSubstr("TOPICSTR(a/b)"), HasSubstr("SUBCOUNT(1)"), Not(HasSubstr("a/b/c"))));
    EXPECT_THAT(ok("DISPLAY TPSTATUS('#') WHERE(ADMIN EQ A)"), HasSubstr("TOPICSTR(a)"));
    EXPECT_THAT(ok("DISPLAY TPSTATUS('a/b/c') TYPE(PUB)"), HasSubstr("NUMPUBS(1)"));
    EXPECT_THAT(ok("DISPLAY TPSTATUS('a') TYPE(SUB)"), HasSubstr("SUBUSER(alice)"));
    EXPECT_THAT(ok("DISPLAY SBSTATUS(S)"),
                AllOf(HasSubstr("NUMMSGS(1)"), HasSubstr(to_hex(app->connection->id().bytes))));
    EXPECT_THAT(ok("DISPLAY SBSTATUS(*) DURABLE(NO) TOPICSTR"),
                AllOf(HasSubstr("TOPICSTR(a/b/c)"), Not(HasSubstr("SUB(S)"))));
    must(app->close(topic));
    EXPECT_THAT(ok("DISPLAY TPSTATUS('a/b/c') PUBCOUNT"), HasSubstr("PUBCOUNT(0)"));
    EXPECT_THAT(run("DISPLAY TPSTATUS('z')").text, HasSubstr("AMQ8147E"));
}

TEST_F(TopicCommands, ASystemObjectThatWasDeletedStaysDeleted) {
    ok("DELETE NAMELIST(SYSTEM.QPUBSUB.QUEUE.NAMELIST)");
    cut_power_and_restart();
    EXPECT_THAT(run("DISPLAY NAMELIST(SYSTEM.QPUBSUB.QUEUE.NAMELIST)").text, HasSubstr("AMQ8147E"));
}

}  // namespace
}  // namespace quoin::engine
