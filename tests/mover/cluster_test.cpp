// Cluster-senders and cluster-receivers. The repositories and the routing are in tests/cluster.
#include "tests/support/network/cluster.hpp"

#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "message/transmission.hpp"
#include "tests/mover/pair.hpp"
#include "tests/support/network/impostor.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const ChannelName to_b{"C.B"};

std::string error_of(const Node& node, std::string_view channel) {
    const std::optional<mover::Trouble> error = node.status(channel).last_error;
    return error ? error->in_full() : "";
}

/// A has no definition of the channel C.B, which has taken one message to the queue IN at B.
class Members : public Simulated {
protected:
    Members() {
        cluster.share(b, "QLOCAL(IN)");
        world.settle();
        a.put("IN", "first");
        EXPECT_EQ(arrivals(), Texts{"first"});
    }

    Texts arrivals() {
        world.settle();
        return b.drain("IN");
    }

    [[nodiscard]] State state() const { return a.status("C.B").state; }
    [[nodiscard]] bool is_in_doubt() const { return a.saved_sender("C.B").doubt.has_value(); }

    /// B has committed "doubtful", and A has not heard so.
    void lose_an_answer() {
        const auto received = [&] {
            return b.queue_manager().ledger().receiver(to_b, QueueManagerName{"A"}).committed;
        };
        const engine::BatchMark before = received();
        a.put("IN", "doubtful");
        world.run_until([&] { return received() != before; });
        world.network.stall("A", "B");
        world.settle();
        ASSERT_TRUE(is_in_doubt());
    }

    void take_b_out_of_the_cluster() {
        b.define("CLUSRCVR(C.B) CLUSTER()");
        world.settle();
    }

    Cluster cluster{world};
    Node& f = cluster.add_repository("F");
    Node& a = cluster.add_member("A");
    Node& b = cluster.add_member("B", "DISCINT(600)");
};

TEST_F(Members, AnAutomaticSenderRestsAfterDiscintAndStartsAgainForWork) {
    EXPECT_EQ(state(), State::running);
    EXPECT_EQ(a.status("C.B").kind, objects::Kind::cluster_sender_channel);
    world.run_for(601s);
    EXPECT_FALSE(a.channels().is_active(to_b));
    a.put("IN", "second");
    EXPECT_EQ(arrivals(), Texts{"second"});
}

TEST_F(Members, ChannelsThatShareAQueueMindNeitherTheMessagesNorTheDoubtOfOthers) {
    cluster.share(f, "QLOCAL(OTHER)");
    world.settle();
    lose_an_answer();
    a.put("IN", "behind");
    obey(a.channels().stop(ChannelName{"C.F"}, {.leaves_inactive = true}));
    a.put("OTHER", "past");
    world.settle();
    EXPECT_EQ(f.drain("OTHER"), Texts{"past"});
    EXPECT_EQ(waiting_to_leave(a), 1);
    world.network.release();
    EXPECT_EQ(arrivals(), (Texts{"doubtful", "behind"}));
}

TEST_F(Members, ASenderReadsAheadAmongItsOwnMessagesAndNeverOvertakesItsLastInstance) {
    obey(a.channels().stop(to_b, {}));
    Texts texts;
    for (int number = 0; number < 40; ++number) {
        a.put("IN", texts.emplace_back(std::to_string(number)));
    }
    // These push the others out of the cache.
    a.define("QLOCAL(BULK)");
    for (int count = 0; count < 40; ++count) {
        a.put("BULK", std::string(10'000, 'x'));
    }
    world.settle();
    a.rig().runtime.hold(Lane::bodies, true);
    obey(a.channels().start(to_b));
    world.network.cut("A", "B");
    world.run_for(1s);
    EXPECT_THAT(error_of(a, "C.B"), HasSubstr("still waiting for the disk"));

    // The one read that has been waiting is all that the disk will do.
    a.rig().runtime.hold(Lane::bodies, false);
    world.settle();
    a.rig().runtime.hold(Lane::bodies, true);
    world.run_for(2s);
    EXPECT_EQ(a.status("C.B").counts.messages, 40);
    a.rig().runtime.hold(Lane::bodies, false);
    EXPECT_EQ(arrivals(), texts);
}

TEST_F(Members, AStopOutlastsARestart) {
    obey(a.channels().stop(to_b, {}));
    a.put("IN", "waiting");
    a.restart();
    world.run_for(1h);
    EXPECT_EQ(state(), State::stopped);
    EXPECT_THAT(arrivals(), IsEmpty());
    obey(a.channels().start(to_b));
    obey(a.channels().start(to_b));
    EXPECT_EQ(arrivals(), Texts{"waiting"});
}

TEST_F(Members, DoubtIsSettledThoughThereIsNothingMoreToSend) {
    lose_an_answer();
    obey(a.channels().stop(to_b, {.is_forced = true, .leaves_inactive = true}));
    EXPECT_FALSE(is_in_doubt());
    world.network.release();
    EXPECT_EQ(arrivals(), Texts{"doubtful"});

    lose_an_answer();
    a.restart();
    world.settle();
    EXPECT_FALSE(is_in_doubt());
    EXPECT_EQ(arrivals(), Texts{"doubtful"});
    EXPECT_EQ(waiting_to_leave(a), 0);
}

TEST_F(Members, ASenderEndsWhenItsMemberLeaves) {
    take_b_out_of_the_cluster();
    EXPECT_TRUE(a.status("C.B").channel.empty());
    EXPECT_FALSE(b.channels().is_active(to_b));
    EXPECT_EQ(objection_to(a.channels().start(to_b)), Cause::failed);
}

TEST_F(Members, ASenderWhoseMemberHasLeftCallsOnceMoreToSettleItsDoubt) {
    lose_an_answer();
    take_b_out_of_the_cluster();
    world.network.strand("A", "B");
    world.run_for(10min);
    EXPECT_THAT(a.log(), HasSubstr("Channel C.B has settled its batch in doubt"));
    EXPECT_FALSE(is_in_doubt());
    EXPECT_FALSE(a.channels().is_active(to_b));
    EXPECT_EQ(arrivals(), Texts{"doubtful"});
}

TEST_F(Members, DoubtThatHasOutlivedAMemberCanBeResolved) {
    lose_an_answer();
    take_b_out_of_the_cluster();
    b.kill();
    world.network.release();
    a.restart();
    world.settle();
    EXPECT_TRUE(a.status("C.B").is_in_doubt);
    EXPECT_THAT(error_of(a, "C.B"), HasSubstr("RESOLVE CHANNEL('C.B')"));
    obey(a.channels().resolve(to_b, true));
    EXPECT_TRUE(a.status("C.B").channel.empty());
    EXPECT_EQ(waiting_to_leave(a), 0);
}

TEST_F(Members, AMemberThatIsMadeAgainNeedsNoReset) {
    world.run_for(2s);
    b.make_again();
    cluster.join(b);
    cluster.share(b, "QLOCAL(IN)");
    world.run_for(5s);
    a.put("IN", "second");
    EXPECT_EQ(arrivals(), Texts{"second"});
    EXPECT_THAT(f.log(), HasSubstr("Channel C.B: AMQ9526W"));
}

TEST_F(Members, ACallFromThePartnerEndsTheWaitForARetry) {
    cluster.share(a, "QLOCAL(BACK)");
    b.kill();
    a.put("IN", "waiting");
    world.run_for(15min);
    EXPECT_EQ(state(), State::retrying);
    EXPECT_EQ(a.status("C.B").short_retries_left, 0);
    b.start();
    b.put("BACK", "here");
    world.run_for(1s);
    EXPECT_EQ(arrivals(), Texts{"waiting"});
}

TEST_F(Members, NothingIsSentToAnotherQueueManagerThanTheMember) {
    Node& other = world.add("X");
    other.define("CLUSRCVR(C.B)");
    b.define("CLUSRCVR(C.B) CONNAME(X)");
    world.settle();
    obey(a.channels().stop(to_b, {.leaves_inactive = true}));
    a.put("IN", "not for X");
    world.run_for(1s);
    EXPECT_THAT(error_of(a, "C.B"), HasSubstr("leads to B, and X has answered instead"));
    EXPECT_THAT(other.queue_manager().ledger().all(), IsEmpty());
    b.define("CLUSRCVR(C.B) CONNAME(B)");
    world.run_for(1s);
    EXPECT_EQ(arrivals(), Texts{"not for X"});
}

TEST_F(Members, AReceiversInstancesLeaveEachOtherAlone) {
    const auto partners = [&] {
        Texts names;
        for (const mover::Status& status : f.channels().statuses()) {
            if (status.channel.view() == "C.F" && status.state == State::running) {
                names.emplace_back(status.partner.view());
            }
        }
        return names;
    };
    EXPECT_THAT(partners(), ElementsAre("A", "B"));
    const auto calls = world.network.calls.size();
    obey(f.channels().stop(ChannelName{"C.F"}, {.leaves_inactive = true, .queue_manager = "A"}));
    EXPECT_THAT(partners(), ElementsAre("B", "A"));
    EXPECT_EQ(world.network.calls.size(), calls + 1);
}

TEST_F(Members, AnAutomaticSenderGivesWayToAStoredChannelOfItsName) {
    a.define("RCVR(C.B)");
    world.settle();
    EXPECT_FALSE(a.channels().is_active(to_b));
    a.remove("RCVR(C.B)");
    a.put("IN", "second");
    EXPECT_EQ(arrivals(), Texts{"second"});
}

TEST_F(Members, ASenderToAPartialRepositorySaysSo) {
    cluster.define_sender(a, b);
    world.settle();
    EXPECT_THAT(error_of(a, "C.B"), testing::StartsWith("AMQ9427E: "));
}

TEST_F(Members, NoSenderCarriesALetterThatAnApplicationHasWritten) {
    join(a, b);
    a.define("QLOCAL(DEAD)");
    a.define("QMGR() DEADQ(DEAD)");
    message::Transmission letter{
        QueueName{"SYSTEM.CLUSTER.COMMAND.QUEUE"}, QueueManagerName{"B"}, persistent, {}};
    Bytes headers;
    message::encode_headers(letter, headers);
    letter.descriptor.format = message::Format{MQFMT_XMIT_Q_HEADER};
    a.put("B", text_of(headers), letter.descriptor);
    start(a);
    EXPECT_EQ(a.depth("DEAD"), 1);
    EXPECT_EQ(a.status("A.B").counts.messages, 0);
}

class Joining : public Simulated {
protected:
    Joining() {
        cluster.make_repository(f);
        cluster.define_receiver(a);
    }

    Cluster cluster{world};
    Node& f = world.add("F");
    Node& a = world.add("A");
};

TEST_F(Joining, TheFirstRetriesComeSoonAndAreNotCounted) {
    f.kill();
    const SteadyTime began = world.now();
    cluster.define_sender(a, f);
    world.run_for(60s);
    std::vector<std::int64_t> calls;
    calls.reserve(world.network.calls.size());
    for (const SteadyTime call : world.network.calls) {
        calls.push_back((call - began) / 1ms);
    }
    EXPECT_THAT(calls, ElementsAre(0, 250, 750, 1'750, 3'750, 7'750, 15'750, 31'750));
    EXPECT_EQ(a.status("C.F").short_retries_left, 10);
    world.run_for(60s);
    EXPECT_EQ(a.status("C.F").short_retries_left, 9);
    f.start();
    world.run_for(4s);
    EXPECT_THAT(known(f, cluster::Subject::channel), ElementsAre("C.A@A", "C.F@F"));
}

TEST_F(Joining, LettersAreNotConverted) {
    f.define("QMGR() CCSID(500)");
    cluster.define_receiver(f, "CONVERT(YES)");
    cluster.define_sender(a, f);
    world.settle();
    obey(a.channels().stop(ChannelName{"C.F"}, {.leaves_inactive = true}));
    cluster.share(a, "QLOCAL(IN)");
    world.settle();
    EXPECT_THAT(known(f, cluster::Subject::queue), ElementsAre("IN@A"));
}

TEST_F(Joining, ClusterChannelsPairOnlyWithEachOther) {
    f.define("RCVR(PLAIN)");
    cluster.share(a, "CLUSSDR(PLAIN) CONNAME(F)");
    cluster.share(a, "CLUSSDR(MISSING) CONNAME(F)");
    a.define("QLOCAL(XQ) USAGE(XMITQ)");
    a.define("SDR(C.F) CONNAME(F) XMITQ(XQ)");
    obey(a.channels().start(ChannelName{"C.F"}));
    EXPECT_THAT(error_of(a, "PLAIN"), HasSubstr("is a RCVR at F, and A needs a CLUSRCVR"));
    EXPECT_THAT(error_of(a, "C.F"), HasSubstr("is a CLUSRCVR at F, and A needs a RCVR"));
    EXPECT_THAT(error_of(a, "MISSING"), HasSubstr("the name of its partner's CLUSRCVR"));
}

TEST_F(Joining, APartnerThatKnowsNothingOfClustersIsRefused) {
    Impostor older{world, "X"};
    cluster.share(a, "CLUSSDR(A.B) CONNAME(X)");
    world.settle();
    older.send({.type = wire::SegmentType::initial_data}, older.terms);
    EXPECT_THAT(last_error(a), HasSubstr("AMQ9547E: the channel at X is no CLUSRCVR"));
}

}  // namespace
}  // namespace quoin::simulation
