// How a publication travels to another member, and what failures do to it.
#include "engine/topics/publication_header.hpp"
#include "message/rfh2.hpp"
#include "tests/cluster/market.hpp"

namespace quoin::simulation {
namespace {

TEST_F(ClusterTopics, ACopyIsTheSameOnEveryMemberEvenOverAChannelThatConverts) {
    b.define("CLUSRCVR(C.B) CONVERT(YES)");
    for (Node* node : {&a, &b}) {
        listen(*node, "IN", "prices/#", "SELECTOR(colour='red')");
    }
    world.settle();
    message::PropertySet properties;
    properties.set("colour", std::string{"red"});
    const auto front = message::prepend_rfh2({message::Format{"MQSTR"}, 500, 273}, properties);
    engine::PutRequest request = publication("");
    request.body = SharedBytes{front.applied_to(bytes_of("\xA3\x85\x81"))};
    front.representation.apply_to(request.descriptor);
    request.descriptor.priority = 6;
    request.descriptor.type = MQMT_REQUEST;
    request.descriptor.reply_queue = QueueName{"REPLIES"};
    request.descriptor.correlation_id = CorrelationId::from(bytes_of("order"));
    ASSERT_EQ(try_publish(a, "prices/<t\xC3\xA9> &", request), Reason::none);
    request = publication("without a colour");
    request.descriptor.ccsid = 500;
    ASSERT_EQ(try_publish(a, "prices/tea", request), Reason::none);
    world.settle();

    const engine::Delivery near = a.get("IN").value();
    engine::Delivery far = b.get("IN").value();
    EXPECT_EQ(text_of(far.data.view()), text_of(near.data.view()));
    far.descriptor.message_id = near.descriptor.message_id;
    far.descriptor.origin = near.descriptor.origin;
    EXPECT_EQ(far.descriptor, near.descriptor);
    EXPECT_EQ(a.status("C.B").counts.messages, 2);
    EXPECT_EQ(b.depth("IN"), 0);
}

TEST_F(ClusterTopics, APublicationLeavesWithItsUnitOfWorkOrAfterItsDelay) {
    listen(b, "IN", "prices/#");
    world.settle();
    publish(a, "prices", "backed out", MQPMO_SYNCPOINT);
    world.settle();
    must(a.application().back_out());
    engine::PutRequest later = publication("delayed");
    later.delay = 1min;
    ASSERT_EQ(try_publish(a, "prices", later), Reason::none);
    publish(a, "prices", "committed", MQPMO_SYNCPOINT);
    must(a.application().commit());
    world.run_for(59s);
    EXPECT_THAT(b.drain("IN"), ElementsAre("committed"));
    world.run_for(2s);
    EXPECT_THAT(b.drain("IN"), ElementsAre("delayed"));
}

TEST_F(ClusterTopics, OnlyThePublishersMemberIntercepts) {
    listen(a, "SPY", "prices/#", "SUBLEVEL(9)");
    listen(b, "SPY", "prices/#", "SUBLEVEL(5)");
    listen(b, "IN", "prices/#");
    world.settle();
    publish(a, "prices", "first");
    engine::PutRequest again = publication("again");
    again.publication_level = 8;
    ASSERT_EQ(try_publish(a, "prices", again), Reason::none);
    world.settle();
    EXPECT_THAT(a.drain("SPY"), ElementsAre("first"));
    EXPECT_THAT(b.drain("SPY"), IsEmpty());
    EXPECT_THAT(b.drain("IN"), ElementsAre("again"));
}

TEST_F(ClusterTopics, AReportTellsOfThePublicationAndNotOfItsHeader) {
    listen(b, "IN", "prices/#");
    a.define("QLOCAL(REPORTS)");
    world.settle();
    b.kill();
    engine::PutRequest request = publication("4.20");
    request.descriptor.format = message::Format{"MQSTR"};
    request.descriptor.report = MQRO_EXPIRATION_WITH_FULL_DATA;
    request.descriptor.reply_queue = QueueName{"REPORTS"};
    request.descriptor.expiry = 10;
    ASSERT_EQ(try_publish(a, "prices", request), Reason::none);
    world.run_for(20min);
    const engine::Delivery report = a.get("REPORTS").value();
    EXPECT_EQ(report.descriptor.format, request.descriptor.format);
    EXPECT_EQ(text_of(report.data.view()), "4.20");
}

TEST_F(ClusterTopics, ACopyThatCannotLeaveIsTreatedAsADurableSubscriptions) {
    listen(a, "IN", "prices/#");
    listen(b, "IN", "prices/#");
    world.settle();
    a.define(fmt::format("QLOCAL({}) MAXDEPTH(0)", cluster_exit));
    EXPECT_EQ(try_publish(a, "prices", publication("refused")), Reason::publication_failure);
    engine::PutRequest request = publication("missed");
    request.descriptor = fleeting;
    EXPECT_EQ(try_publish(a, "prices", request), Reason::none);
    EXPECT_THAT(a.log(), HasSubstr("misses queue manager B and is discarded"));
    add_dead_letter_queue(a);
    publish(a, "prices", "kept");
    EXPECT_THAT(a.drain("IN"), ElementsAre("missed", "kept"));

    a.define(fmt::format("QLOCAL({}) MAXDEPTH(9)", cluster_exit));
    const DeadLetter letter{a};
    EXPECT_EQ(letter.header.Reason, MQRC_Q_FULL);
    letter.retry(a);
    world.settle();
    EXPECT_THAT(b.drain("IN"), ElementsAre("kept"));
}

TEST_F(ClusterTopics, OneThatCannotBePublishedIsADeadLetterThatCanBeRetried) {
    add_dead_letter_queue(b);
    listen(b, "IN", "#");
    const engine::ObjectReference door{.name = QueueName{engine::PublicationHeader::queue_name},
                                       .queue_manager = QueueManagerName{"B"}};
    message::Descriptor wrapped = persistent;
    wrapped.format = engine::PublicationHeader::format;
    const std::string on_news{text_of(engine::write_publication_header({"news"}))};
    must(a.try_put(door, on_news, persistent));
    must(a.try_put(door, on_news.substr(0, on_news.size() - 1), wrapped));
    must(a.try_put(door, on_news + "rain", wrapped));
    world.settle();
    EXPECT_EQ(DeadLetter{b}.header.Reason, MQRC_FORMAT_ERROR);
    EXPECT_EQ(DeadLetter{b}.header.Reason, MQRC_HEADER_ERROR);
    const DeadLetter unshared{b};
    EXPECT_EQ(unshared.header.Reason, MQRC_UNKNOWN_OBJECT_NAME);

    cluster.share(f, "TOPIC(NEWS) TOPICSTR(news)");
    world.settle();
    unshared.retry(b);
    EXPECT_THAT(b.drain("IN"), ElementsAre("rain"));
    EXPECT_EQ(b.depth(engine::PublicationHeader::queue_name), 0);
}

TEST_F(ClusterTopics, OnesOnTheirWayWhenTheTopicGoesDoNotHoldUpTheChannel) {
    listen(b, "IN", "prices/#");
    cluster.share(b, "QLOCAL(ORDERS)");
    world.settle();
    ASSERT_TRUE(a.channels().stop(ChannelName{"C.B"}, {}));
    world.settle();
    publish(a, "prices/tea", "late");
    a.put("ORDERS", "behind it");
    f.remove("TOPIC(PRICES)");
    world.settle();
    ASSERT_TRUE(a.channels().start(ChannelName{"C.B"}));
    world.settle();
    EXPECT_THAT(b.drain("ORDERS"), ElementsAre("behind it"));
    EXPECT_THAT(b.log(), testing::HasSubstr("is discarded, for want of a DEADQ"));
}

TEST_F(ClusterTopics, MembersThatRetainAtOnceComeToKeepTheSame) {
    listen(a, "IN", "prices/#");
    listen(b, "IN", "prices/#");
    world.settle();
    world.network.partition({"A"});
    publish(a, "prices/tea", "older", MQPMO_RETAIN);
    world.run_for(1s);
    publish(b, "prices/tea", "newer", MQPMO_RETAIN);
    world.network.heal();
    world.run_for(1min);
    for (Node* node : {&a, &b}) {
        EXPECT_EQ(node->depth("IN"), 2);
        subscribe(*node, "prices/tea", "LATE");
        EXPECT_THAT(node->drain("LATE"), ElementsAre(testing::EndsWith("newer"))) << node->host;
    }
}

TEST_F(ClusterTopics, ALateMemberGetsTheNewestRetainedPublicationOnce) {
    publish(d, "prices/tea", "older", MQPMO_RETAIN);
    world.run_for(1s);
    publish(a, "prices/tea", "newer", MQPMO_RETAIN);
    publish(a, "prices/secret", "private", MQPMO_RETAIN | MQPMO_SCOPE_QMGR);
    a.restart();
    d.kill();
    world.run_for(5min);
    listen(b, "ALL", "prices/#");
    listen(b, "TEA", "prices/tea");
    subscribe(b, "prices/+", "NEW", MQSO_NEW_PUBLICATIONS_ONLY);
    world.run_for(5min);
    d.start();
    world.run_for(30min);
    ASSERT_EQ(d.status("C.B").counts.messages, 1);
    EXPECT_EQ(a.status("C.B").counts.messages, 1);

    listen(b, "LATER", "prices/tea/#");
    listen(b, "HERE", "prices/tea", "SUBSCOPE(QMGR)");
    world.settle();
    for (const char* queue : {"ALL", "TEA", "LATER"}) {
        const engine::Delivery got = b.get(queue).value();
        EXPECT_EQ(text_of(got.data.view()), "newer");
        EXPECT_EQ(got.descriptor.group, message::GroupPosition{});
        EXPECT_EQ(b.depth(queue), 0);
    }
    EXPECT_EQ(b.depth("NEW") + b.depth("HERE"), 0);
}

TEST_F(ClusterTopics, AMemberThatWantsATopicAgainIsNotGivenWhatItHas) {
    listen(b, "IN", "prices/#");
    world.settle();
    a.define(fmt::format("QLOCAL({}) GET(DISABLED)", cluster_exit));
    publish(a, "prices/tea", "4.20", MQPMO_RETAIN);
    // The publication and two belated copies of it then come in one batch.
    for (const char* scope : {"QMGR", "ALL", "QMGR", "ALL"}) {
        b.define(fmt::format("SUB(IN) SUBSCOPE({})", scope));
        world.settle();
    }
    a.define(fmt::format("QLOCAL({}) GET(ENABLED)", cluster_exit));
    world.run_for(30min);
    EXPECT_EQ(a.status("C.B").counts.messages, 3);
    EXPECT_THAT(b.drain("IN"), ElementsAre("4.20"));
}

TEST_F(ClusterTopics, AMemberThatHasLeftOrBeenReplacedIsSentNothing) {
    listen(b, "IN", "prices/#");
    listen(d, "IN", "prices/#");
    cluster.share(d, "TOPIC(NEWS) TOPICSTR(news)");
    world.run_for(2s);
    b.define("CLUSRCVR(C.B) CLUSTER()");
    d.make_again();
    cluster.join(d);
    world.run_for(30min);
    EXPECT_EQ(try_publish(a, "prices", publication("", MQPMO_WARN_IF_NO_SUBS_MATCHED)),
              Reason::no_subs_matched);
    EXPECT_THAT(a.queue_manager().describe_all(Family::topic_status, "news"), IsEmpty());
}

TEST_F(ClusterTopics, ASubscriptionsQueueMayBeAnotherMembers) {
    cluster.share(b, "QLOCAL(AUDIT)");
    a.define("SUB(DEFINED) TOPICSTR(news) DEST(AUDIT) PUBPRTY(ASQDEF)");
    world.settle();
    const engine::SubscribeRequest request{
        .descriptor = {.options = {MQSO_CREATE}, .topic_string = "news"},
        .destination = d.application().open("AUDIT", MQOO_OUTPUT).value().handle};
    must(d.rig().await<engine::Subscribed>(
        [&](auto done) { d.application().connection->subscribe(request, std::move(done)); }));
    publish(a, "news", "from A");
    world.settle();
    publish(d, "news", "from D");
    world.settle();
    EXPECT_THAT(b.drain("AUDIT"), ElementsAre("from A", "from D"));
}

/// Has each member in turn die after every few steps of what `begin` sets going, until that ends
/// by itself. Says how many deaths there were.
int sweep_deaths(int stride, const std::function<void(Market&)>& begin,
                 const std::function<void(Market&)>& check) {
    int deaths = 0;
    for (const std::size_t victim : {0, 1, 2}) {
        bool is_busy = true;
        for (int steps = 0; is_busy && !testing::Test::HasFailure(); steps += stride) {
            SCOPED_TRACE(fmt::format("member {} dies after {} steps", victim, steps));
            Market market{static_cast<std::uint64_t>(++deaths)};
            begin(market);
            for (int step = 0; step < steps && is_busy; ++step) {
                is_busy = market.world.step();
            }
            Node& node = market.world.nodes.at(victim);
            deaths % 2 == 0 ? node.kill() : node.cut_power();
            node.start();
            market.world.run_for(30min);
            check(market);
        }
    }
    return deaths;
}

TEST(ClusterTopicsSweep, DurableSubscribersGetEachPublicationOnceWhoeverDiesWhen) {
    const auto begin = [](Market& market) {
        for (Node* node : {&market.f, &market.a, &market.b}) {
            listen(*node, "IN", "prices/#");
        }
        market.world.settle();
        for (const char* data : {"1", "2", "3"}) {
            publish(market.a, "prices/tea", data, MQPMO_RETAIN);
        }
    };
    const auto check = [](Market& market) {
        publish(market.a, "prices/tea", "4");
        market.world.run_for(30min);
        for (Node* node : {&market.f, &market.a, &market.b}) {
            EXPECT_THAT(node->drain("IN"), ElementsAre("1", "2", "3", "4")) << market.world.logs();
        }
    };
    EXPECT_GT(sweep_deaths(3, begin, check), 30);
}

TEST(ClusterTopicsSweep, ADurableSubscriptionBecomesKnownWhoeverDiesWhen) {
    const auto begin = [](Market& market) { listen(market.b, "IN", "prices/#"); };
    const auto check = [](Market& market) {
        publish(market.a, "prices/tea", "4.20");
        market.world.run_for(30min);
        EXPECT_THAT(market.b.drain("IN"), ElementsAre("4.20")) << market.world.logs();
    };
    EXPECT_GT(sweep_deaths(7, begin, check), 30);
}

}  // namespace
}  // namespace quoin::simulation
