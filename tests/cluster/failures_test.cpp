// What becomes of messages and opens when a member, a channel or a repository fails.
#include "engine/clustering/console.hpp"
#include "tests/cluster/members.hpp"

namespace quoin::simulation {
namespace {

TEST_F(Routing, AnOpenWaitsTenSecondsForTheRepositoryAndKnownRoutesDoNot) {
    a.put("IN", "first");
    world.settle();
    f.kill();
    a.restart();
    const SteadyTime before = world.now();
    a.put("IN", "second");
    EXPECT_EQ(world.now(), before);

    const auto refused = a.application().open("OTHER", MQOO_OUTPUT);
    EXPECT_EQ(reason_of(refused), Reason::cluster_resolution_error);
    EXPECT_THAT(refused.error().explanation, HasSubstr("channel C.F is retrying"));
    EXPECT_EQ(world.now() - before, 10s);
    EXPECT_EQ(b.depth("IN") + d.depth("IN"), 2);
}

TEST_F(Routing, OnlyUnboundMessagesLeaveAFailedMember) {
    alter(b, "QLOCAL(IN) CLWLPRTY(5)");
    Output fixed{a, "IN"};
    Output free{a, "IN", MQOO_BIND_NOT_FIXED};
    b.kill();
    // They are committed only after the failure has been seen.
    EXPECT_EQ(free.put("free 1", persistent, MQPMO_SYNCPOINT), "B");
    EXPECT_EQ(fixed.put("fixed"), "B");
    world.settle();
    ASSERT_TRUE(a.application().commit());
    world.settle();
    EXPECT_EQ(free.put("free 2"), "D");
    world.settle();
    EXPECT_THAT(d.drain("IN"), ElementsAre("free 1", "free 2"));

    b.start();
    wait_until_sent(a);
    EXPECT_THAT(b.drain("IN"), ElementsAre("fixed"));
    EXPECT_EQ(free.put("free 3"), "B");
}

TEST_F(Routing, AMovedMessageKeepsItsDescriptorAndItsAge) {
    alter(b, "QLOCAL(IN) CLWLPRTY(5)");
    Output free{a, "IN", MQOO_BIND_NOT_FIXED};
    b.kill();
    d.kill();
    message::Descriptor descriptor = persistent;
    descriptor.expiry = 36'000;
    descriptor.priority = 3;
    descriptor.correlation_id = CorrelationId::from(bytes_of("order 7"));
    const message::Descriptor sent = free.try_put("x", descriptor).value().descriptor;
    world.run_for(100s);
    d.start();
    wait_until_sent(a);
    const message::Descriptor got = d.get("IN").value().descriptor;
    EXPECT_EQ(got.message_id, sent.message_id);
    EXPECT_EQ(got.correlation_id, sent.correlation_id);
    EXPECT_EQ(got.origin, sent.origin);
    EXPECT_EQ(got.priority, 3);
    EXPECT_LE(got.expiry, 35'000);
}

TEST_F(Routing, RankKeepsMessagesWaitingForAFailedMember) {
    alter(b, "QLOCAL(IN) CLWLRANK(5)");
    a.put("IN", "one");
    world.settle();
    b.kill();
    world.settle();
    a.put("IN", "two");
    world.run_for(10s);
    EXPECT_EQ(d.depth("IN"), 0);
    b.start();
    world.run_for(1min);
    EXPECT_THAT(b.drain("IN"), ElementsAre("one", "two"));
}

TEST_F(Routing, BoundMessagesTakeTheMembersOtherChannel) {
    alter(b, "CLUSRCVR(FAST.B) CLUSTER(C) CONNAME(NOWHERE) NETPRTY(5)");
    Output output{a, "IN", 0, "B"};
    output.put("one");
    output.put("two");
    wait_until_sent(a);
    EXPECT_EQ(a.status("FAST.B").state, mover::State::retrying);
    EXPECT_THAT(b.drain("IN"), ElementsAre("one", "two"));
}

TEST_F(Routing, AReportWaitsUntilTheRepositoryHasSaidWhereItsMemberIs) {
    a.define("QLOCAL(REPLY)");
    Output output{a, "IN", 0, "B"};
    f.kill();
    message::Descriptor descriptor = persistent;
    descriptor.report = MQRO_COA_WITH_DATA;
    descriptor.reply_queue = QueueName{"REPLY"};
    output.put("one", descriptor);
    descriptor.reply_queue_manager = QueueManagerName{"NOBODY"};
    output.put("astray", descriptor);
    world.run_for(1min);
    b.restart();
    EXPECT_EQ(a.depth("REPLY") + b.depth("DEAD"), 0);

    f.start();
    wait_until_sent(b);
    EXPECT_THAT(a.drain("REPLY"), ElementsAre("one"));
    EXPECT_EQ(dead_letter_at(b), Reason::unknown_remote_q_mgr);
}

TEST_F(Routing, MessagesThatWaitSurviveARefresh) {
    b.kill();
    ASSERT_TRUE(a.try_put(at("IN", "B"), "bound", persistent));
    world.settle();
    cluster.refresh(a, true);
    world.settle();
    b.start();
    wait_until_sent(a);
    EXPECT_THAT(b.drain("IN"), ElementsAre("bound"));
}

TEST_F(Routing, AFullDiskOnlyDelaysAMove) {
    alter(b, "QLOCAL(IN) CLWLPRTY(5)");
    Output free{a, "IN", MQOO_BIND_NOT_FIXED};
    b.kill();
    free.put(std::string(4'000, 'x'), persistent, MQPMO_SYNCPOINT);
    a.fill_disk();
    ASSERT_TRUE(a.application().commit());
    world.run_for(20s);
    EXPECT_EQ(d.depth("IN"), 0);
    a.free_disk();
    wait_until_sent(a);
    EXPECT_EQ(d.depth("IN"), 1);
}

TEST_F(Routing, MessagesLeaveAFailedMemberEvenIfTheyFillTheirQueue) {
    alter(b, "QLOCAL(IN) CLWLRANK(5)");
    Output free{a, "IN", MQOO_BIND_NOT_FIXED};
    b.kill();
    alter(a, "QLOCAL(SYSTEM.CLUSTER.TRANSMIT.QUEUE) MAXDEPTH(2)");
    spread(free, 2);
    alter(d, "QLOCAL(IN) CLWLRANK(5)");
    EXPECT_THAT(d.drain("IN"), ElementsAre("0", "1"));
}

TEST_F(Routing, BoundMessagesWaitForADoubtAndThenMoveInOrder) {
    Output output{a, "IN", 0, "B"};
    output.put("through");
    world.settle();
    b.stall_disk(true);
    output.put("in doubt");
    world.settle();
    ASSERT_TRUE(a.channels().stop(ChannelName{"C.B"}, {.is_forced = true}));
    b.restart();
    alter(b, "CLUSRCVR(OTHER.B) CLUSTER(C) CONNAME(B)");
    output.put("behind it");
    world.run_for(1min);
    EXPECT_THAT(b.drain("IN"), ElementsAre("through"));
    ASSERT_TRUE(a.channels().resolve(ChannelName{"C.B"}, false));
    world.settle();
    EXPECT_THAT(b.drain("IN"), ElementsAre("in doubt", "behind it"));
}

TEST_F(Routing, AHeldMessageThatCanGoNowhereHoldsUpNoOther) {
    a.define("QMGR() DEADQ()");
    alter(a, "QLOCAL(SYSTEM.CLUSTER.TRANSMIT.QUEUE) MAXMSGL(4000)");
    alter(a, "QLOCAL(NARROW) USAGE(XMITQ) CLCHNAME(C.B) MAXMSGL(1000)");
    a.define("QREMOTE(BACK) RNAME(IN) RQMNAME(B)");
    a.define("QLOCAL(HERE)");
    message::Descriptor descriptor = persistent;
    descriptor.report = MQRO_COA_WITH_FULL_DATA;
    descriptor.reply_queue = QueueName{"BACK"};
    a.put("HERE", std::string(2'000, 'x'), descriptor);
    a.put("HERE", "short", descriptor);
    world.settle();
    EXPECT_THAT(b.drain("IN"), ElementsAre("short"));
    EXPECT_EQ(a.depth(shared_queue), 1);
}

TEST_F(Routing, AnInstanceThatHasJustBeenDisabledPassesOnWhatIsNotBound) {
    alter(b, "QLOCAL(IN) CLWLPRTY(5)");
    Output free{a, "IN", MQOO_BIND_NOT_FIXED};
    Output fixed{a, "IN"};
    b.define("QLOCAL(IN) PUT(DISABLED)");
    EXPECT_EQ(free.put("free"), "B");
    EXPECT_EQ(fixed.put("fixed"), "B");
    world.run_for(1min);
    EXPECT_THAT(d.drain("IN"), ElementsAre("free"));
    EXPECT_EQ(dead_letter_at(b), Reason::put_inhibited);
}

TEST_F(Routing, ARepositoryThatIsBehindDoesNotHaveTheLastWord) {
    Node& second = cluster.add_repository("G");
    for (Node* node : {&f, &b}) {
        ASSERT_TRUE(node->channels().stop(ChannelName{"C.G"}, {}));
    }
    cluster.share(b, "QLOCAL(NEW)");
    world.settle();
    ASSERT_THAT(known(second, Subject::queue), testing::Not(Contains("NEW@B")));

    f.stall_disk(true);
    std::optional<Reason> reason;
    a.application().connection->open(at("NEW", ""), {MQOO_OUTPUT},
                                     [&](const auto& opened) { reason = reason_of(opened); });
    world.run_for(1s);
    f.stall_disk(false);
    world.settle();
    EXPECT_EQ(reason, Reason::none);

    // One that cannot answer is not waited for in vain.
    world.run_for(10s);
    f.stall_disk(true);
    const SteadyTime before = world.now();
    EXPECT_EQ(refusal_to_open(a, "NOWHERE"), Reason::unknown_object_name);
    EXPECT_EQ(world.now() - before, 3s);

    // A wait that begins during another takes just as long.
    Application other{a.rig()};
    other.connection->open(at("ELSEWHERE", ""), {MQOO_OUTPUT},
                           [&](const auto& opened) { reason = reason_of(opened); });
    world.run_for(1s);
    const SteadyTime later = world.now();
    EXPECT_EQ(refusal_to_open(a, "NOWHERE.ELSE"), Reason::unknown_object_name);
    EXPECT_EQ(world.now() - later, 3s);
    EXPECT_EQ(reason, Reason::unknown_object_name);
}

TEST_F(Routing, MessagesWaitOnADefinedSenderThatHasYetToReachItsRepository) {
    Node& second = world.add("G");
    ASSERT_TRUE(f.try_define("CLUSSDR(C.G) CLUSTER(C) CONNAME(G)"));
    ASSERT_TRUE(f.channels().stop(ChannelName{"C.G"}, {}));
    second.define("QMGR() REPOS(C)");
    cluster.join(second);
    cluster.share(second, "QLOCAL(NEW)");
    world.settle();
    f.put("NEW", "early");
    ASSERT_TRUE(f.channels().start(ChannelName{"C.G"}));
    world.settle();
    EXPECT_THAT(second.drain("NEW"), ElementsAre("early"));
}

TEST_F(Routing, LettersInDoubtDoNotCutOffAMemberThatIsMadeAgain) {
    b.stall_disk(true);
    cluster.share(f, "TOPIC(NEWS) TOPICSTR(news)");
    world.run_for(2s);
    ASSERT_TRUE(f.saved_sender("C.B").doubt);
    b.make_again();
    cluster.join(b);
    world.run_for(5s);
    EXPECT_THAT(known(b, Subject::topic), ElementsAre("NEWS@F"));
}

TEST_F(Routing, AMemberSeesForItselfWhyItHasNotJoined) {
    Node& astray = world.add("X");
    astray.define("CLUSSDR(C.F) CLUSTER(c) CONNAME(F)");
    world.settle();
    EXPECT_EQ(astray.status("C.F").last_error.value().number, 9419);
    EXPECT_THAT(astray.application().open("IN", MQOO_OUTPUT).error().explanation,
                HasSubstr("until it has a CLUSRCVR too"));
    astray.define("CLUSRCVR(C.X) CLUSTER(c) CONNAME(X)");
    world.run_for(3s);
    EXPECT_THAT(astray.status("C.F").last_error.value().text,
                HasSubstr("F has not answered as a full repository of cluster c"));
    EXPECT_FALSE(a.status("C.F").last_error);
}

TEST_F(Routing, ARepositoryThatHasLeftDoesNotWriteForEver) {
    alter(f, "CLUSRCVR(C.F) CLUSTER()");
    cluster.share(a, "QLOCAL(NEW)");
    world.settle();
    EXPECT_LT(a.queue_manager().clusters().traffic().letters_sent, 10);
}

}  // namespace
}  // namespace quoin::simulation
