// Where a subscription meets its queue, other publishers and a full disk.
#include "tests/admin/topics_fixture.hpp"

namespace quoin::engine {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Destinations = TopicsTest;

TEST_F(Destinations, AResumeOpensTheQueueUnlessItIsGiven) {
    ok("DEFINE QLOCAL(OTHER)");
    ok("DEFINE SUB(S) TOPICSTR('t') DEST(Q)");
    publish_to({"t"});
    const SubscriptionDescriptor resuming{.options = {MQSO_RESUME}, .name = "S"};
    EXPECT_EQ(reason_of(try_subscribe(resuming, app->open("OTHER", MQOO_BROWSE)->handle)),
              Reason::hobj_error);
    const Subscribed with_its_own = subscribe(resuming, queue);
    EXPECT_FALSE(with_its_own.destination);
    must(app->close(with_its_own.subscription));

    ok("ALTER QLOCAL(Q) DEFSOPT(EXCL)");
    EXPECT_EQ(reason_of(try_subscribe(resuming)), Reason::invalid_destination);
    must(app->close(queue));
    const Subscribed resumed = subscribe(resuming);
    EXPECT_THAT(received(resumed), ElementsAre("t"));
    must(app->close(resumed.subscription));

    for (const std::string name : {"ABSENT", "SYSTEM.DEFAULT.MODEL.QUEUE"}) {
        ok("ALTER SUB(S) DEST(" + name + ")");
        EXPECT_EQ(reason_of(try_subscribe(resuming)), Reason::invalid_destination) << name;
    }
    ok("DELETE SUB(S)");
    EXPECT_EQ(reason_of(try_subscribe({.options = {MQSO_RESUME}, .name = "SYSTEM.DEFAULT.SUB"})),
              Reason::invalid_subscription);
}

TEST_F(Destinations, OnlyAQueueThatTheApplicationUsesWillDo) {
    ok("DEFINE TOPIC(T) TOPICSTR('t')");
    ok("DEFINE QALIAS(ALIAS) TARGTYPE(TOPIC) TARGET(T)");
    for (const HandleId handle :
         {app->open("ALIAS", MQOO_OUTPUT)->handle, app->open("Q", MQOO_INQUIRE)->handle,
          subscribe("u").destination->handle}) {
        EXPECT_EQ(reason_of(try_subscribe({.options = {MQSO_CREATE}, .topic_string = "t"}, handle)),
                  Reason::hobj_error);
    }
}

TEST_F(Destinations, AManagedQueueNeedsAModelThatSuits) {
    ok("DEFINE TOPIC(T) TOPICSTR('t')");
    for (const std::string model : {"ABSENT", "Q", "SYSTEM.DEFAULT.MODEL.QUEUE"}) {
        ok("ALTER TOPIC(T) MDURMDL(" + model + ")");
        EXPECT_EQ(
            reason_of(try_subscribe({.options = {durable}, .topic_string = "t", .name = "S"})),
            Reason::invalid_destination)
            << model;
    }
    EXPECT_EQ(managed_queue_count(), 0);
}

TEST_F(Destinations, AMemberStaysInItsGroup) {
    constexpr std::int32_t grouped = MQSO_DURABLE | MQSO_GROUP_SUB | MQSO_SET_CORREL_ID;
    SubscriptionDescriptor member{.options = {MQSO_CREATE | grouped},
                                  .topic_string = "t",
                                  .name = "S",
                                  .correlation_id = correlation("group")};
    must(app->close(subscribe(member, queue).subscription));
    member.options = {MQSO_ALTER | grouped};
    must(app->close(subscribe(member, queue).subscription));
    member.correlation_id = correlation("another");
    EXPECT_EQ(reason_of(try_subscribe(member, queue)), Reason::grouping_not_alterable);
    EXPECT_THAT(run("ALTER SUB(S) DEST(OTHER)").text, HasSubstr("name its group"));
}

TEST_F(Destinations, TheLogTellsOfTheFirstOfEachRunOfMisses) {
    ok("ALTER QLOCAL(Q) MAXDEPTH(1)");
    ok("DEFINE SUB(S) TOPICSTR('t') DEST(Q)");
    const auto warning = testing::AllOf(HasSubstr("subscription 'S'"), HasSubstr("MAXDEPTH(1)"),
                                        HasSubstr("misses"));
    for (const int runs : {1, 2}) {
        publish_to({"t", "t", "t"});
        EXPECT_THAT(rig.diagnostics.lines, Contains(warning).Times(runs));
        EXPECT_EQ(drain().size(), 1);
    }
}

TEST_F(Destinations, ACopysOwnHeaderCountsAndGoesWhereTheCopyGoes) {
    ok("DEFINE QLOCAL(SMALL) MAXMSGL(1000)");
    ok("ALTER QMGR DEADQ(Q)");
    ok("DEFINE SUB(S) TOPICSTR('t') DEST(SMALL) USERDATA('mine')");
    const std::string body(1000, '.');
    ASSERT_EQ(publish("t", text(body)), Reason::none);
    EXPECT_EQ(depth("SMALL"), 0);
    EXPECT_THAT(shown(get(MQGMO_PROPERTIES_FORCE_MQRFH2)),
                testing::AllOf(testing::StartsWith("DLH "), HasSubstr("<Sud>mine<"),
                               testing::EndsWith(body)));
}

/// Calls overlap, since no background work runs until the answers are wanted.
class CatchingUp : public TopicsTest {
protected:
    void begin_publishing(std::string_view body, const message::Descriptor& descriptor,
                          std::int32_t options = MQPMO_NONE) {
        publishers_.emplace_back(rig).connection->put_one(
            {.type = MQOT_TOPIC, .topic_string = "t"},
            text(body, MQPMO_RETAIN | options, descriptor),
            [](const Outcome<Accepted>& put) { must(put); });
    }

    void lose_publishers() { publishers_.clear(); }

    void begin_subscribing() {
        app->connection->subscribe(
            {{.options = {managed}, .topic_string = "t"}},
            [this](const Outcome<Subscribed>& made) { made_ = made.value(); });
    }

    Texts received_at_last() {
        rig.runtime.run_until_idle();
        return received(made_.value());
    }

private:
    std::vector<simulation::Application> publishers_;
    std::optional<Subscribed> made_;
};

TEST_F(CatchingUp, APublicationThatIsBeingWrittenIsNotMissed) {
    publish_to({"t"}, MQPMO_RETAIN, persistent);
    begin_publishing("new", persistent);
    begin_subscribing();
    EXPECT_THAT(received_at_last(), ElementsAre("new"));
}

TEST_F(CatchingUp, OneThatOvertakesItComesOnceAndLast) {
    for (const message::Descriptor& descriptor : {persistent, message::Descriptor{}}) {
        publish_to({"t"}, MQPMO_RETAIN, persistent);
        // The retained one then has to be read.
        cut_power_and_restart();
        begin_subscribing();
        begin_publishing("new", descriptor);
        EXPECT_THAT(received_at_last(), ElementsAre("new"));
        lose_publishers();
    }
}

TEST_F(CatchingUp, OneThatIsBackedOutHidesNothing) {
    publish_to({"t"}, MQPMO_RETAIN, persistent);
    cut_power_and_restart();
    begin_subscribing();
    begin_publishing("dropped", persistent, MQPMO_SYNCPOINT);
    lose_publishers();
    EXPECT_THAT(received_at_last(), ElementsAre("t"));
}

using AFullDisk = TopicsTest;

TEST_F(AFullDisk, RefusedPublicationsLeaveNothingInTheStore) {
    rig.runtime.run_until_idle();
    rig.disk.capacity = rig.disk.used_bytes();
    while (app->put(queue, text(std::string(1000, '.'), MQPMO_NONE, persistent))) {
    }
    for (int number = 0; number < 200; ++number) {
        ASSERT_EQ(publish(std::to_string(number) + std::string(10'000, 't'),
                          text("", MQPMO_RETAIN, persistent)),
                  Reason::q_space_not_available);
    }
    rig.store->for_each_definition([](std::string_view key, ByteView /*value*/) {
        EXPECT_FALSE(key.starts_with("retained/"));
    });
    EXPECT_FALSE(drain().empty());
}

}  // namespace
}  // namespace quoin::engine
