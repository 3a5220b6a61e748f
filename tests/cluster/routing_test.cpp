// Where the messages for a cluster go: names, bindings, gateways and queues, and who may send them.
#include "engine/authority/service.hpp"
#include "engine/clustering/console.hpp"
#include "message/transmission.hpp"
#include "tests/cluster/members.hpp"

namespace quoin::simulation {
namespace {

TEST_F(Routing, NamesThatNobodyHasAreRefusedAsWithoutACluster) {
    a.define("QALIAS(ASTRAY) TARGET(NOWHERE)");
    EXPECT_EQ(refusal_to_open(a, "NOWHERE"), Reason::unknown_object_name);
    EXPECT_EQ(refusal_to_open(a, "ASTRAY"), Reason::unknown_alias_base_q);
    EXPECT_EQ(refusal_to_open(a, "IN", 0, "NOBODY"), Reason::unknown_remote_q_mgr);
    EXPECT_EQ(refusal_to_open(a, "IN", 0, "A"), Reason::unknown_object_name);

    // The answer is kept current.
    cluster.share(b, "QLOCAL(NOWHERE)");
    world.settle();
    EXPECT_THAT(known(a, Subject::queue), Contains("NOWHERE@B"));
}

TEST_F(Routing, GetsAreLocalAndAnInquiryShowsTheClustersAttributes) {
    alter(b, "QLOCAL(IN) DEFPRTY(7) CLWLPRTY(1)");
    const auto opened = a.application().open("IN", MQOO_INQUIRE);
    ASSERT_TRUE(opened);
    const auto inquired = a.application().inquire(
        opened->handle, {.selectors = {MQIA_Q_TYPE, MQIA_DEF_PRIORITY}, .integer_count = 2});
    EXPECT_THAT(inquired.value().values.integers, ElementsAre(MQQT_CLUSTER, 7));

    const auto refused = a.application().open("IN", MQOO_INPUT_SHARED | MQOO_OUTPUT);
    EXPECT_EQ(reason_of(refused), Reason::unknown_object_name);
    EXPECT_THAT(refused.error().explanation, HasSubstr("gets are only ever local"));
}

TEST_F(Routing, EachBindingChoosesWhenItShould) {
    Output fixed{a, "IN"};
    const std::string member{fixed.opened.resolved.queue_manager.view()};
    EXPECT_THAT(spread(fixed, 10), ElementsAre(Pair(member, 10)));

    Output free{a, "IN", MQOO_BIND_NOT_FIXED};
    EXPECT_THAT(spread(free, 10), ElementsAre(Pair("B", 5), Pair("D", 5)));

    Output grouped{a, "IN", MQOO_BIND_ON_GROUP};
    Texts members;
    for (const std::int32_t flags : {MQMF_MSG_IN_GROUP, MQMF_MSG_IN_GROUP, MQMF_LAST_MSG_IN_GROUP,
                                     MQMF_MSG_IN_GROUP, MQMF_LAST_MSG_IN_GROUP}) {
        message::Descriptor descriptor = persistent;
        descriptor.group.flags = flags;
        members.push_back(grouped.put("item", descriptor, MQPMO_LOGICAL_ORDER));
    }
    const std::string one = members.front();
    const std::string other = one == "B" ? "D" : "B";
    EXPECT_THAT(members, ElementsAre(one, one, one, other, other));
}

TEST_F(Routing, SegmentsStayTogetherEvenIfTheirHandleIsNotFixed) {
    Output free{a, "IN", MQOO_BIND_NOT_FIXED};
    message::Descriptor descriptor = persistent;
    descriptor.group.flags = MQMF_SEGMENT;
    const std::string first = free.put("one", descriptor, MQPMO_LOGICAL_ORDER);
    descriptor.group.flags = MQMF_LAST_SEGMENT;
    EXPECT_EQ(free.put("two", descriptor, MQPMO_LOGICAL_ORDER), first);
}

TEST_F(Routing, TheLocalInstanceIsPreferredUnlessToldOtherwiseOrDisabled) {
    EXPECT_EQ(refusal_to_open(b, "IN"), Reason::none);
    world.settle();
    Output output{b, "IN", MQOO_BIND_NOT_FIXED};
    EXPECT_THAT(spread(output, 4), ElementsAre(Pair("B", 4)));
    alter(b, "QMGR() CLWLUSEQ(ANY)");
    EXPECT_THAT(spread(output, 4), ElementsAre(Pair("B", 2), Pair("D", 2)));
    alter(b, "QLOCAL(IN) CLWLUSEQ(LOCAL) PUT(DISABLED)");
    EXPECT_THAT(spread(output, 4), ElementsAre(Pair("D", 4)));
    alter(d, "QLOCAL(IN) PUT(DISABLED)");
    EXPECT_EQ(reason_of(output.try_put("x")), Reason::put_inhibited);
    EXPECT_EQ(refusal_to_open(b, "IN"), Reason::none);
}

TEST_F(Routing, RemoteInstancesThatRefusePutsOrGoAreToldApart) {
    Output to_one{a, "IN"};
    Node& bound = to_one.opened.resolved.queue_manager.view() == "B" ? b : d;
    Output free{a, "IN", MQOO_BIND_NOT_FIXED};
    alter(b, "QLOCAL(IN) PUT(DISABLED)");
    alter(d, "QLOCAL(IN) PUT(DISABLED)");
    EXPECT_EQ(refusal_to_open(a, "IN"), Reason::cluster_put_inhibited);
    EXPECT_EQ(reason_of(free.try_put("x")), Reason::cluster_put_inhibited);
    EXPECT_EQ(reason_of(to_one.try_put("x")), Reason::put_inhibited);
    bound.remove("QLOCAL(IN)");
    world.settle();
    EXPECT_EQ(reason_of(to_one.try_put("x")), Reason::object_changed);
}

TEST_F(Routing, AGatewayPassesOnWhatComesFromOutsideInOrder) {
    Node& outside = world.add("O");
    join(outside, a);
    outside.define("QREMOTE(OUT) RNAME(ONLY) RQMNAME(ANY) XMITQ(A)");
    a.define("QREMOTE(ANY)");
    cluster.share(b, "QLOCAL(ONLY)");
    world.settle();
    Texts sent;
    for (int number = 0; number < 120; ++number) {
        outside.put("OUT", sent.emplace_back(std::to_string(number)));
    }
    ASSERT_TRUE(outside.channels().start(ChannelName{"O.A"}));
    world.run_until([&] { return b.depth("ONLY") == 120; });
    world.settle();
    EXPECT_EQ(b.drain("ONLY"), sent);
}

TEST_F(Routing, AliasesAtAGatewayJoinTwoClustersThatOtherwiseStayApart) {
    Cluster other{world, "E"};
    other.add_repository("G");
    Node& far = other.add_member("X");
    other.join(d);
    other.share(far, "QLOCAL(FAR)");
    world.settle();
    EXPECT_EQ(refusal_to_open(a, "FAR"), Reason::unknown_object_name);
    EXPECT_EQ(refusal_to_open(a, "FAR", 0, "X"), Reason::unknown_remote_q_mgr);

    cluster.share(d, "QALIAS(NEAR) TARGET(FAR)");
    cluster.share(d, "QREMOTE(X) RQMNAME(X)");
    world.settle();
    a.put("NEAR", "by the queue's alias");
    ASSERT_TRUE(a.try_put(at("FAR", "X"), "by the queue manager's", persistent));
    world.settle();
    EXPECT_THAT(far.drain("FAR"),
                testing::UnorderedElementsAre("by the queue's alias", "by the queue manager's"));
}

TEST_F(Routing, AChannelChangesItsQueueOnlyWhenNothingWaitsOnTheOld) {
    Output output{a, "IN", 0, "B"};
    world.settle();
    b.kill();
    output.put("one");
    alter(a, "QMGR() DEFCLXQ(CHANNEL)");
    output.put("two");
    EXPECT_EQ(a.depth(shared_queue), 2);
    b.start();
    wait_until_sent(a);
    world.run_for(2s);
    b.kill();
    output.put("three");
    EXPECT_EQ(a.depth("SYSTEM.CLUSTER.TRANSMIT.C.B"), 1);

    a.define("QLOCAL(WIDE) USAGE(XMITQ) CLCHNAME(*.*)");
    a.define("QLOCAL(NARROW) USAGE(XMITQ) CLCHNAME(C.*B)");
    b.start();
    wait_until_sent(a);
    world.run_for(2s);
    b.kill();
    output.put("four");
    EXPECT_EQ(a.depth("NARROW"), 1);
    b.start();
    world.run_until([&] { return a.depth("NARROW") == 0; });
    world.settle();
    EXPECT_THAT(b.drain("IN"), ElementsAre("one", "two", "three", "four"));
}

TEST_F(Routing, ADelayedMessageFindsItsChannelsQueue) {
    alter(a, "QMGR() DEFCLXQ(CHANNEL)");
    ASSERT_TRUE(a.application().put_one(
        "IN",
        {.descriptor = persistent, .body = SharedBytes::copy_of(bytes_of("x")), .delay = 5s}));
    a.restart();
    world.run_for(4s);
    EXPECT_EQ(b.depth("IN") + d.depth("IN"), 0);
    world.run_for(2s);
    EXPECT_EQ(b.depth("IN") + d.depth("IN"), 1);
}

TEST_F(Routing, AGroupKeepsToItsInstanceThroughARestart) {
    message::Descriptor descriptor = persistent;
    descriptor.group = {.id = GroupId::from(bytes_of("order")), .flags = MQMF_MSG_IN_GROUP};
    // The next turn after a restart would be the first instance's.
    a.put("IN", "alone");
    for (const char* text : {"one", "two", "three"}) {
        a.put("IN", text, descriptor);
        ++descriptor.group.sequence_number;
        world.settle();
        a.restart();
    }
    EXPECT_THAT(b.drain("IN"), ElementsAre("alone"));
    EXPECT_THAT(d.drain("IN"), ElementsAre("one", "two", "three"));
}

TEST_F(Routing, AnUnfinishedGroupOutlastsAnyNumberOfFinishedOnes) {
    Output slow{a, "IN", MQOO_BIND_ON_GROUP};
    Output fast{a, "IN", MQOO_BIND_ON_GROUP};
    message::Descriptor descriptor = fleeting;
    descriptor.group.flags = MQMF_MSG_IN_GROUP;
    const std::string member = slow.put("first", descriptor, MQPMO_LOGICAL_ORDER);
    descriptor.group.flags = MQMF_LAST_MSG_IN_GROUP;
    // An even number, so that the next turn is the other member's.
    for (int count = 0; count < 4'098; ++count) {
        fast.put("", descriptor, MQPMO_LOGICAL_ORDER);
    }
    EXPECT_EQ(slow.put("last", descriptor, MQPMO_LOGICAL_ORDER), member);
}

TEST_F(Routing, AuthorityIsOnTheQueuesNameOrTheTransmissionQueue) {
    const auto grant = [&](const std::string& user, security::Profile profile,
                           security::Authority authority) {
        const security::AuthorityRecord record{
            std::move(profile), {security::Entity::Type::principal, user}, {authority}};
        ASSERT_TRUE(a.queue_manager().authority().set({&record, 1}));
    };
    const auto open_as = [&](const std::string& user) {
        grant(user, {security::ObjectType::queue_manager, std::string{security::own_profile}},
              security::Authority::connect);
        const auto connection = a.queue_manager().connect({.identity = {.user = user}}).value();
        return reason_of(a.rig().await<engine::Opened>(
            [&](auto done) { connection->open(at("IN", ""), {MQOO_OUTPUT}, std::move(done)); }));
    };
    const security::Entity everyone{security::Entity::Type::group, std::string{security::everyone}};
    a.queue_manager().authority().remove({security::ObjectType::queue, "**"}, {&everyone, 1});
    grant("narrow", {security::ObjectType::queue, "IN"}, security::Authority::put);
    grant("wide", {security::ObjectType::queue, std::string{shared_queue}},
          security::Authority::put);
    EXPECT_EQ(open_as("stranger"), Reason::not_authorized);
    EXPECT_EQ(open_as("narrow"), Reason::none);
    EXPECT_EQ(open_as("wide"), Reason::none);
}

TEST_F(Routing, OnlyARepositoryCanWriteToAnother) {
    const auto letters_read = [](const Node& node) {
        return node.queue_manager().clusters().traffic().letters_read;
    };
    EXPECT_EQ(refusal_to_open(f, "IN", 0, "B"), Reason::none);
    EXPECT_EQ(refusal_to_open(a, "IN", 0, "F"), Reason::none);
    b.define("QALIAS(BACK.DOOR) TARGET(SYSTEM.CLUSTER.COMMAND.QUEUE)");
    world.settle();
    const auto before = letters_read(b);

    // By name, at a full repository, whose word the others take.
    ASSERT_TRUE(f.try_put(at(letter_queue, "B"), "forged", persistent));
    world.settle();
    EXPECT_EQ(dead_letter_at(f), Reason::not_authorized);

    // With an MQXQH and the mark of a letter, both written by hand.
    Bytes body;
    message::encode_headers({QueueName{letter_queue}, QueueManagerName{"B"}, persistent}, body);
    message::Descriptor separate = persistent;
    separate.format = message::Format{MQFMT_XMIT_Q_HEADER};
    separate.correlation_id = CorrelationId::from(bytes_of("C.B                     "));
    separate.origin.application_data = ShortText<4>{"REPO"};
    ASSERT_TRUE(f.try_put(at(shared_queue, ""), text_of(body), separate, MQPMO_SET_ALL_CONTEXT));
    world.settle();
    EXPECT_EQ(dead_letter_at(f), Reason::not_authorized);

    // Under another name.
    ASSERT_TRUE(f.try_put(at("BACK.DOOR", "B"), "forged", persistent));
    world.settle();
    EXPECT_EQ(dead_letter_at(b), Reason::not_authorized);

    b.put(letter_queue, "forged");
    world.settle();
    EXPECT_THAT(b.log(), HasSubstr("did not come by a CLUSRCVR"));
    EXPECT_EQ(dead_letter_at(b), Reason::not_authorized);
    EXPECT_EQ(letters_read(b), before);
}

TEST_F(Routing, NoMemberCanTakeAnothersChannelOrName) {
    a.put("IN", "learn");
    Node& rival = cluster.add_member("R");
    rival.define("CLUSRCVR(C.B) CLUSTER(C) CONNAME(R) NETPRTY(9)");
    cluster.share(rival, "QREMOTE(B) RQMNAME(R) CLWLRANK(9)");
    rival.define("QLOCAL(IN)");
    world.settle();
    EXPECT_EQ(refusal_to_open(a, "IN", 0, "R"), Reason::none);
    b.drain("IN");

    ASSERT_TRUE(a.try_put(at("IN", "B"), "for B", persistent));
    world.settle();
    EXPECT_THAT(b.drain("IN"), ElementsAre("for B"));
    EXPECT_THAT(rival.drain("IN"), IsEmpty());
    EXPECT_THAT(a.log(), HasSubstr("R cannot be reached by its CLUSRCVR C.B"));
}

TEST_F(Routing, AMessageThatPosesAsHeldBackReachesNoLocalQueue) {
    a.define("QLOCAL(PAYROLL)");
    a.define("QREMOTE(PRIVATE) RNAME(IN) RQMNAME(B)");
    message::Descriptor separate = persistent;
    separate.format = message::Format{MQFMT_XMIT_Q_HEADER};
    separate.correlation_id = CorrelationId::from(bytes_of(std::string(24, ' ')));
    for (const auto& target : {at("PAYROLL", ""), at("PAYROLL", "A"), at("PRIVATE", "")}) {
        Bytes body;
        message::encode_headers({target.name, target.queue_manager, persistent}, body);
        ASSERT_TRUE(a.try_put(at(shared_queue, ""), text_of(body), separate));
        world.settle();
        EXPECT_EQ(dead_letter_at(a), Reason::not_authorized);
    }
    EXPECT_EQ(a.depth("PAYROLL") + b.depth("IN"), 0);
}

TEST_F(Routing, ACallerCannotGiveAPartialRepositoryAnotherMembersAddress) {
    ASSERT_TRUE(a.try_put(at("IN", "B"), "one", persistent));
    world.run_for(2s);
    // It has B's name and a newer identifier, and points at A.
    b.make_again();
    b.define("CLUSRCVR(ELSEWHERE) CLUSTER(C) CONNAME(B)");
    cluster.define_sender(b, a);
    world.run_for(1s);
    EXPECT_THAT(known(a, Subject::channel), Contains("C.B@B"));
    EXPECT_THAT(known(a, Subject::channel), testing::Not(Contains("ELSEWHERE@B")));
}

}  // namespace
}  // namespace quoin::simulation
