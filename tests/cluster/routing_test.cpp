// Where the messages for a cluster go: names, bindings, failures, queues and authority.
#include <gmock/gmock.h>

#include <map>

#include "engine/authority/service.hpp"
#include "engine/clustering/console.hpp"
#include "message/transmission.hpp"
#include "tests/support/network/cluster.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;
using cluster::Subject;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using Texts = std::vector<std::string>;

constexpr std::string_view letter_queue = "SYSTEM.CLUSTER.COMMAND.QUEUE";
constexpr std::string_view shared_queue = "SYSTEM.CLUSTER.TRANSMIT.QUEUE";

Reason reason_of(const auto& outcome) {
    return outcome ? Reason::none : outcome.error().reason;
}

engine::ObjectReference at(std::string_view queue, std::string_view queue_manager) {
    return {.name = QueueName{queue}, .queue_manager = QueueManagerName{queue_manager}};
}

/// How many of `count` puts went to each member.
std::map<std::string, int> spread(Output& output, int count) {
    std::map<std::string, int> counts;
    for (int number = 0; number < count; ++number) {
        ++counts[output.put(std::to_string(number))];
    }
    return counts;
}

/// The reason in the MQDLH of the next dead letter.
Reason dead_letter_at(Node& node) {
    MQDLH header{};
    const engine::Delivery letter = node.get("DEAD").value();
    copy_bytes(letter.data.view().first(sizeof header),
               std::as_writable_bytes(std::span{&header, 1}));
    return static_cast<Reason>(header.Reason);
}

/// The full repository F, and the members A, B and D, of which the last two have the queue IN.
class Routing : public testing::Test {
protected:
    Routing() {
        for (Node* node : {&f, &a, &b, &d}) {
            node->define("QLOCAL(DEAD)");
            node->define("QMGR() DEADQ(DEAD)");
        }
        cluster.share(b, "QLOCAL(IN)");
        cluster.share(d, "QLOCAL(IN)");
        world.settle();
    }

    void TearDown() override {
        if (HasFailure()) {
            std::cout << world.logs();
        }
    }

    void alter(Node& node, std::string_view words) {
        node.define(words);
        world.settle();
    }

    void wait_until_sent(const Node& node) {
        world.run_until([&] { return waiting_to_leave(node) == 0; });
        world.settle();
    }

    World world;
    Cluster cluster{world};
    Node& f = cluster.add_repository("F");
    Node& a = cluster.add_member("A");
    Node& b = cluster.add_member("B");
    Node& d = cluster.add_member("D");
};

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
    EXPECT_THAT(b.log(), HasSubstr("is discarded: it did not come by a CLUSRCVR"));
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
    f.stall_disk(true);
    EXPECT_EQ(refusal_to_open(a, "NOWHERE"), Reason::unknown_object_name);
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
