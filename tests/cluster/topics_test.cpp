// Publish and subscribe among the members of a simulated cluster.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/topics/publication_header.hpp"
#include "engine/topics/requests.hpp"
#include "message/rfh2.hpp"
#include "tests/support/network/cluster.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;
using cluster::Subject;
using objects::Family;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::string_view cluster_exit = "SYSTEM.CLUSTER.TRANSMIT.QUEUE";

/// A durable subscription, and a queue of the same name for it.
void listen(Node& node, std::string_view name, std::string_view pattern,
            std::string_view words = {}) {
    node.define(fmt::format("QLOCAL({})", name));
    node.define(fmt::format("SUB({0}) DEST({0}) TOPICSTR({1}) {2}", name, pattern, words));
}

engine::HandleId subscribe(Node& node, std::string pattern, std::string_view queue,
                           std::int32_t options = 0) {
    node.define(fmt::format("QLOCAL({})", queue));
    Application& application = node.application();
    const engine::SubscribeRequest request{
        .descriptor = {.options = {MQSO_CREATE | options}, .topic_string = std::move(pattern)},
        .destination = application.open(queue, MQOO_OUTPUT).value().handle};
    const auto made = node.rig().await<engine::Subscribed>(
        [&](auto done) { application.connection->subscribe(request, std::move(done)); });
    must(made);
    return made->subscription;
}

engine::PutRequest publication(std::string_view data, std::int32_t options = 0) {
    return {.descriptor = persistent,
            .options = {options},
            .body = SharedBytes::copy_of(bytes_of(data))};
}

/// Gives the refusal, or else the warning.
Reason try_publish(Node& node, std::string topic, const engine::PutRequest& request) {
    const engine::ObjectReference object{.type = MQOT_TOPIC, .topic_string = std::move(topic)};
    const auto put = node.rig().await<engine::Accepted>([&](auto done) {
        node.application().connection->put_one(object, request, std::move(done));
    });
    return put ? put->warning : put.error().reason;
}

void publish(Node& node, std::string topic, std::string_view data, std::int32_t options = 0) {
    EXPECT_EQ(try_publish(node, std::move(topic), publication(data, options)), Reason::none)
        << data;
}

objects::Definition status_of(const Node& node, std::string_view topic) {
    return node.queue_manager().describe_all(Family::topic_status, topic).at(0);
}

std::vector<std::string> proxies_at(const Node& node) {
    return known(node, Subject::subscription);
}

void add_dead_letter_queue(Node& node) {
    node.define("QLOCAL(DEAD)");
    node.define("QMGR() DEADQ(DEAD)");
}

struct DeadLetter {
    explicit DeadLetter(Node& node) {
        const engine::Delivery got = node.get("DEAD").value();
        std::memcpy(&header, got.data.view().data(), sizeof header);
        data = text_of(got.data.view().subspan(sizeof header));
        descriptor = got.descriptor;
        descriptor.format = message::Format{{header.Format, sizeof header.Format}};
    }

    /// As runmqdlq does.
    void retry(Node& node) const {
        must(node.try_put(
            {.name = QueueName{{header.DestQName, sizeof header.DestQName}},
             .queue_manager = QueueManagerName{{header.DestQMgrName, sizeof header.DestQMgrName}}},
            data, descriptor));
    }

    MQDLH header{};
    std::string data;
    message::Descriptor descriptor;
};

/// A full repository F, and partial ones A, B and D. F shares `prices`.
struct Market {
    explicit Market(std::uint64_t seed = 1) : world(seed) {
        cluster.share(f, "TOPIC(PRICES) TOPICSTR(prices)");
        world.settle();
    }

    World world;
    Cluster cluster{world};
    Node& f = cluster.add_repository("F");
    Node& a = cluster.add_member("A");
    Node& b = cluster.add_member("B");
    Node& d = cluster.add_member("D");
};

class ClusterTopics : public testing::Test, protected Market {};

TEST_F(ClusterTopics, APublicationGoesOnceToEachMemberThatWantsItAndToNoOther) {
    listen(a, "NEAR", "prices/#");
    listen(b, "ALL", "prices/#");
    listen(b, "TEA", "prices/tea");
    listen(b, "LETTERS", "pri*a", "WSCHEMA(CHAR)");
    listen(f, "ABOVE", "#");
    listen(d, "COFFEE", "prices/coffee");
    world.settle();
    publish(a, "prices/tea", "4.20");
    publish(a, "news/tea", "not shared");
    world.settle();

    EXPECT_THAT(a.drain("NEAR"), ElementsAre("4.20"));
    for (const char* queue : {"ALL", "TEA", "LETTERS"}) {
        EXPECT_THAT(b.drain(queue), ElementsAre("4.20")) << queue;
    }
    EXPECT_THAT(f.drain("ABOVE"), ElementsAre("4.20"));
    EXPECT_EQ(a.status("C.B").counts.messages, 1);
    EXPECT_EQ(a.status("C.D").counts.messages, 0);
    EXPECT_EQ(b.status("C.A").counts.messages, 0);
}

TEST_F(ClusterTopics, AProxyStandsForAllThatShareAPatternAndGoesWithTheLast) {
    listen(b, "ONE", "prices/+");
    const engine::HandleId other = subscribe(b, "prices/+", "TWO");
    listen(b, "NEWS", "news/#");
    listen(b, "SHALLOW", "pricesx/+");
    listen(b, "HERE", "prices/here", "SUBSCOPE(QMGR)");
    listen(b, "SPY", "prices/spy", "SUBLEVEL(5)");
    world.settle();
    EXPECT_THAT(proxies_at(a), ElementsAre("T:prices/+@B"));
    EXPECT_EQ(status_of(a, "prices").integer(MQIA_SUB_COUNT), 0);

    b.remove("SUB(ONE)");
    b.define("SUB(HERE) SUBSCOPE(ALL)");
    world.settle();
    EXPECT_THAT(proxies_at(a), ElementsAre("T:prices/+@B", "T:prices/here@B"));
    EXPECT_EQ(status_of(a, "prices/here").integer(MQIA_SUB_COUNT), 1);
    must(b.application().close(other));
    b.define("SUB(HERE) SUBSCOPE(QMGR)");
    world.settle();
    EXPECT_THAT(proxies_at(a), IsEmpty());
    EXPECT_EQ(try_publish(a, "prices/tea", publication("", MQPMO_WARN_IF_NO_SUBS_MATCHED)),
              Reason::no_subs_matched);
}

TEST_F(ClusterTopics, ARestartWithdrawsOnlyTheProxiesOfWhatWasNotDurable) {
    listen(b, "KEPT", "prices/tea");
    subscribe(b, "prices/#", "PASSING");
    world.settle();
    EXPECT_THAT(proxies_at(a), ElementsAre("T:prices/#@B", "T:prices/tea@B"));
    b.restart();
    world.run_for(5min);
    EXPECT_THAT(proxies_at(a), ElementsAre("T:prices/tea@B"));
}

TEST_F(ClusterTopics, SubscriptionsFollowATopicIntoAndOutOfTheCluster) {
    listen(b, "NEWS", "news/#");
    cluster.share(d, "TOPIC(NEWS) TOPICSTR(news/home)");
    world.settle();
    publish(a, "news/home/rain", "shared");
    publish(a, "news/abroad", "beside it");
    world.settle();
    d.remove("TOPIC(NEWS)");
    world.settle();
    publish(a, "news/home/rain", "too late");
    world.settle();
    EXPECT_THAT(b.drain("NEWS"), ElementsAre("shared"));
    EXPECT_THAT(proxies_at(a), IsEmpty());
}

TEST_F(ClusterTopics, ATopicIsKnownByNameAndInheritedFromUnlessOneHereOverridesIt) {
    f.define("TOPIC(PRICES) DEFPRTY(7)");
    a.define("QALIAS(TO.PRICES) TARGTYPE(TOPIC) TARGET(PRICES)");
    listen(b, "IN", "#", "TOPICOBJ(PRICES)");
    world.settle();
    must(a.try_put({.type = MQOT_TOPIC, .name = QueueName{"PRICES"}, .topic_string = "tea"}, "",
                   persistent));
    world.settle();
    EXPECT_EQ(b.get("IN").value().descriptor.priority, 7);
    EXPECT_EQ(status_of(a, "prices").text(MQCA_ADMIN_TOPIC_NAME), "PRICES");

    a.define("TOPIC(MINE) TOPICSTR(prices) DEFPRTY(2)");
    d.define("TOPIC(PRICES) TOPICSTR(elsewhere)");
    world.settle();
    for (const auto& [node, priority] : {std::pair{&a, 2}, {&d, 0}}) {
        publish(*node, "prices/tea", "still shared");
        world.settle();
        EXPECT_EQ(b.get("IN").value().descriptor.priority, priority);
    }
    EXPECT_EQ(status_of(a, "prices").text(MQCA_CLUSTER_NAME), "C");
    a.put("TO.PRICES", "by alias");
    world.settle();
    EXPECT_THAT(b.drain("IN"), ElementsAre("by alias"));
}

TEST_F(ClusterTopics, OfRivalDefinitionsAllChooseTheSameAndSaySo) {
    cluster.share(d, "TOPIC(PRICES) TOPICSTR(prices) PUB(DISABLED)");
    world.settle();
    EXPECT_THAT(a.log(), Not(HasSubstr("differ")));
    publish(a, "prices", "F allows it");
    EXPECT_EQ(try_publish(d, "prices", publication("")), Reason::put_inhibited);

    f.define("TOPIC(PRICES) PUB(DISABLED) DEFPRTY(1)");
    d.define("TOPIC(PRICES) DEFPRTY(3)");
    world.settle();
    for (Node* node : {&a, &b}) {
        EXPECT_EQ(try_publish(*node, "prices", publication("")), Reason::put_inhibited);
        EXPECT_EQ(status_of(*node, "prices").integer(MQIA_DEF_PRIORITY), 3);
        EXPECT_THAT(node->log(), HasSubstr("PRICES of D and PRICES of F differ in DEFPRTY"));
    }
}

TEST_F(ClusterTopics, ScopesAndBlocksKeepAPublicationAtHome) {
    cluster.share(f, "TOPIC(OWN) TOPICSTR(prices/own) PUBSCOPE(QMGR)");
    cluster.share(f, "TOPIC(HIDDEN) TOPICSTR(prices/hidden) WILDCARD(BLOCK)");
    b.define("TOPIC(DEAF) TOPICSTR(prices/deaf) SUBSCOPE(QMGR)");
    listen(b, "ALL", "prices/#");
    listen(b, "HERE", "prices/#", "SUBSCOPE(QMGR)");
    listen(b, "DEAF", "prices/deaf");
    listen(d, "HIDDEN", "prices/hidden/#");
    world.settle();
    EXPECT_THAT(proxies_at(a), ElementsAre("T:prices/#@B", "T:prices/hidden/#@D"));
    publish(a, "prices/tea", "by option", MQPMO_SCOPE_QMGR);
    publish(a, "prices/own", "by PUBSCOPE");
    publish(a, "prices/hidden", "blocked");
    world.settle();
    EXPECT_EQ(a.status("C.B").counts.messages, 0);
    publish(a, "prices/deaf", "by SUBSCOPE");
    publish(a, "prices/tea", "free", MQPMO_WARN_IF_NO_SUBS_MATCHED);
    world.settle();
    EXPECT_THAT(b.drain("ALL"), ElementsAre("free"));
    EXPECT_THAT(b.drain("HERE"), IsEmpty());
    EXPECT_THAT(b.drain("DEAF"), IsEmpty());
    EXPECT_THAT(d.drain("HIDDEN"), ElementsAre("blocked"));
}

TEST_F(ClusterTopics, AForcedProxyStandsForEverySubscriptionBelowIt) {
    listen(b, "TEA", "prices/tea");
    cluster.share(f, "TOPIC(HIDDEN) TOPICSTR(prices/hidden) WILDCARD(BLOCK)");
    listen(b, "HIDDEN", "prices/hidden");
    f.define("TOPIC(PRICES) PROXYSUB(FORCE)");
    world.settle();
    EXPECT_THAT(proxies_at(a), ElementsAre("T:prices/#@A", "T:prices/#@B", "T:prices/#@D",
                                           "T:prices/#@F", "T:prices/hidden@B"));
    publish(a, "prices/tea", "4.20");
    world.settle();
    EXPECT_THAT(b.drain("TEA"), ElementsAre("4.20"));
    EXPECT_EQ(a.status("C.D").counts.messages, 1);
    f.define("TOPIC(PRICES) PROXYSUB(FIRSTUSE)");
    world.settle();
    EXPECT_THAT(proxies_at(a), ElementsAre("T:prices/hidden@B", "T:prices/tea@B"));
}

TEST_F(ClusterTopics, AMemberWithPsclusDisabledTakesNoPart) {
    EXPECT_FALSE(a.try_define("QMGR() PSCLUS(DISABLED)"));
    Node& e = world.add("E");
    e.define("QMGR() PSCLUS(DISABLED)");
    EXPECT_FALSE(e.try_define("TOPIC(NEWS) TOPICSTR(news) CLUSTER(C)"));
    cluster.join(e);
    listen(e, "IN", "prices/#");
    listen(b, "IN", "prices/#");
    world.settle();
    publish(e, "prices/tea", "stays");
    world.settle();
    EXPECT_THAT(proxies_at(a), ElementsAre("T:prices/#@B"));
    EXPECT_THAT(b.drain("IN"), IsEmpty());
    EXPECT_THAT(e.log(), HasSubstr("Cluster topic PRICES of F is ignored"));
}

TEST_F(ClusterTopics, ANamelistSharesATopicInSeveralClustersAndNoMemberPassesOneOn) {
    Cluster other{world, "X"};
    Node& g = other.add_repository("G");
    other.join(a);
    other.join(b);
    objects::Definition both{objects::Kind::namelist, "BOTH"};
    both.set(MQCA_NAMES, std::vector<std::string>{"C", "X"});
    must(a.queue_manager().define(both, {}));
    a.define("TOPIC(NEWS) TOPICSTR(news) CLUSNL(BOTH)");
    for (Node* node : {&b, &d, &g}) {
        listen(*node, "IN", "#");
    }
    world.settle();
    publish(a, "news", "from both");
    publish(a, "prices", "only in C");
    world.settle();
    publish(g, "news", "from X");
    world.settle();
    EXPECT_THAT(b.drain("IN"), ElementsAre("from both", "only in C", "from X"));
    EXPECT_THAT(d.drain("IN"), ElementsAre("from both", "only in C"));
    EXPECT_THAT(g.drain("IN"), ElementsAre("from both", "from X"));
}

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
