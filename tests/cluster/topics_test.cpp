// Shared topics and proxy subscriptions: which members a publication is for.
#include "engine/authority/service.hpp"
#include "tests/cluster/market.hpp"

namespace quoin::simulation {
namespace {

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

TEST_F(ClusterTopics, AuthorityAtEachMemberIsOnTheNameOfTheSharedTopic) {
    engine::AuthorityService& authority = a.queue_manager().authority();
    const security::Entity everyone{security::Entity::Type::group, std::string{security::everyone}};
    authority.remove({security::ObjectType::topic, "**"}, {&everyone, 1});
    EXPECT_EQ(try_publish(a, "prices/tea", publication("x")), Reason::not_authorized);
    const security::AuthorityRecord record{
        {security::ObjectType::topic, "PRICES"}, everyone, {security::Authority::publish}};
    must(authority.set({&record, 1}));
    EXPECT_EQ(try_publish(a, "prices/tea", publication("x")), Reason::none);
    EXPECT_EQ(try_publish(a, "news", publication("x")), Reason::not_authorized);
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

}  // namespace
}  // namespace quoin::simulation
