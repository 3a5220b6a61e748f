// Sequence numbers, batches in doubt, and what an administrator can do about them.
#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "tests/mover/pair.hpp"

namespace quoin::simulation {
namespace {

class Doubting : public Pair {
protected:
    /// Sends "first", and leaves the channel stopped with "doubtful" in doubt and "last" waiting.
    void leave_in_doubt(bool has_arrived) {
        put({"first"});
        start(a);
        EXPECT_EQ(arrivals(), Texts{"first"});
        put({"doubtful"});
        world.run_until(
            [&] { return has_arrived ? received().sequence_number == 2 : is_in_doubt(); });
        world.network.stall("A", "B");
        stop(a, {.is_forced = true});
        b.restart();
        put({"last"});
        ASSERT_TRUE(is_in_doubt());
    }

    [[nodiscard]] engine::BatchMark received() const {
        return b.queue_manager().ledger().receiver(a_to_b, QueueManagerName{"A"}).committed;
    }

    static Outcome<void> remove_channel(const Node& node) {
        return node.queue_manager().remove(objects::Family::channel, "A.B", engine::Purge::no);
    }

    void make_receiver_again() {
        EXPECT_TRUE(remove_channel(b));
        b.define("RCVR(A.B)");
    }
};

TEST(SavedChannel, KeepsTheStoredFormThatTheManualGives) {
    const engine::SavedChannel saved{.channel = a_to_b,
                                     .partner = QueueManagerName{"B"},
                                     .connection_name = "host",
                                     .committed = {50, 7},
                                     .queue = QueueName{"XQ"},
                                     .doubt = engine::Doubt{{53, 8}, 3},
                                     .reset = 9,
                                     .resumes = true};
    const Bytes stored = encode(saved);
    EXPECT_EQ(key_of(saved), "channel-state/A.B");
    EXPECT_EQ(to_hex(stored),
              "0103412E4200014204000000686F73743200000007000000000000000258"
              "51350000000800000000000000030000000900000001");
    EXPECT_TRUE(engine::decode_saved_channel(stored) == saved);
}

TEST_F(Doubting, NumbersWrapAtBothEnds) {
    a.define("SDR(A.B) SEQWRAP(100)");
    b.define("RCVR(A.B) SEQWRAP(100)");
    EXPECT_EQ(objection_to(a.channels().reset(a_to_b, 101)), Cause::failed);
    obey(a.channels().reset(a_to_b, 99));
    put({"99", "100", "1"});
    start(a);
    EXPECT_EQ(arrivals().size(), 3);
    EXPECT_EQ(received().sequence_number, 1);
    EXPECT_EQ(a.saved_sender("A.B").committed, received());
    EXPECT_FALSE(a.saved_sender("A.B").reset);
}

TEST_F(Doubting, NumbersThatDifferHoldTheChannelUntilEitherEndIsReset) {
    put({"1", "2"});
    start(a);
    EXPECT_EQ(arrivals().size(), 2);
    EXPECT_EQ(objection_to(b.channels().reset(a_to_b, 1)), Cause::in_use);
    for (const auto& [end, number] : {std::pair{&b, 3}, std::pair{&a, 70}}) {
        stop(a);
        make_receiver_again();
        put({"held"});
        start(a);
        EXPECT_THAT(last_error(a), HasSubstr("AMQ9526E"));
        EXPECT_THAT(last_error(b), HasSubstr("B expects 1"));
        EXPECT_EQ(arrivals(), Texts{});
        obey(end->channels().reset(a_to_b, number));
        end->restart();
        world.run_for(60s);
        EXPECT_EQ(arrivals(), Texts{"held"});
        EXPECT_EQ(received().sequence_number, number);
    }
}

TEST_F(Doubting, ABatchInDoubtOutlivesARestartAndIsHiddenUntilItIsSettled) {
    leave_in_doubt(false);
    a.cut_power();
    a.start();
    const mover::Status status = a.status("A.B");
    EXPECT_TRUE(status.is_in_doubt);
    EXPECT_EQ(status.current_count, 1);
    EXPECT_EQ(status.current.sequence_number, 2);
    EXPECT_EQ(status.committed, received());
    EXPECT_EQ(a.drain("B").size(), 1);
    start(a);
    EXPECT_EQ(arrivals(), Texts{"doubtful"});
}

TEST_F(Doubting, ResolveCommitForgetsTheBatch) {
    leave_in_doubt(true);
    EXPECT_EQ(a.status("A.B").current, received());
    EXPECT_EQ(objection_to(b.channels().resolve(a_to_b, true)), Cause::wrong_type);
    obey(a.channels().resolve(a_to_b, true));
    EXPECT_EQ(objection_to(a.channels().resolve(a_to_b, true)), Cause::not_in_doubt);
    a.restart();
    start(a);
    EXPECT_EQ(arrivals(), (Texts{"doubtful", "last"}));
    EXPECT_EQ(objection_to(a.channels().resolve(a_to_b, true)), Cause::in_use);
}

TEST_F(Doubting, ResolveBackoutPutsTheBatchFirstAgain) {
    leave_in_doubt(false);
    EXPECT_TRUE(a.channels().resolve(a_to_b, false));
    start(a);
    EXPECT_EQ(arrivals(), (Texts{"doubtful", "last"}));
}

TEST_F(Doubting, AWrongResolutionShowsInTheNumbers) {
    leave_in_doubt(true);
    obey(a.channels().resolve(a_to_b, false));
    start(a);
    EXPECT_THAT(last_error(a), HasSubstr("AMQ9526E"));
    EXPECT_EQ(arrivals(), Texts{"doubtful"});
}

TEST_F(Doubting, AResetAtEitherEndDoesNotHideWhatHasArrived) {
    leave_in_doubt(true);
    obey(a.channels().reset(a_to_b, 1));
    obey(b.channels().reset(a_to_b, 2));
    start(a);
    EXPECT_EQ(arrivals(), (Texts{"doubtful", "last"}));
}

TEST_F(Doubting, AReceiverThatWasMadeAgainSettlesNothing) {
    leave_in_doubt(true);
    make_receiver_again();
    obey(a.channels().reset(a_to_b, 1));
    start(a);
    EXPECT_THAT(last_error(a), HasSubstr("AMQ9507E"));
    EXPECT_THAT(last_error(a), HasSubstr("RESOLVE CHANNEL('A.B')"));
    EXPECT_TRUE(is_in_doubt());
    obey(a.channels().resolve(a_to_b, true));
    world.run_for(60s);
    EXPECT_EQ(arrivals(), (Texts{"doubtful", "last"}));
}

TEST_F(Doubting, NeitherAnotherPartnerNorAnotherChannelGoesAhead) {
    leave_in_doubt(false);
    world.add("C").define("RCVR(A.B)");
    a.define("SDR(A.B) CONNAME(C)");
    start(a);
    EXPECT_THAT(last_error(a), HasSubstr("in doubt with B, and has reached C instead"));

    a.define("SDR(SPARE) XMITQ(B) CONNAME(B)");
    b.define("RCVR(SPARE)");
    obey(a.channels().start(ChannelName{"SPARE"}));
    EXPECT_EQ(a.status("SPARE").last_error.value().number, 9507);
    EXPECT_EQ(arrivals(), Texts{});
}

TEST_F(Doubting, NeitherTheChannelNorItsQueueCanBeDeleted) {
    leave_in_doubt(false);
    a.restart();
    EXPECT_EQ(remove_channel(a).error().reason, Reason::object_in_use);
    EXPECT_EQ(
        a.queue_manager().remove(objects::Family::queue, "B", engine::Purge::yes).error().reason,
        Reason::object_in_use);
    obey(a.channels().resolve(a_to_b, false));
    EXPECT_TRUE(remove_channel(a));
    EXPECT_TRUE(a.queue_manager().ledger().all().empty());
    EXPECT_EQ(a.depth("B"), 2);
}

TEST_F(Doubting, ADeadConnectionCommitsNothingOnceTheSenderHasAskedAgain) {
    put({"1"});
    start(a);
    world.network.stall("A", "B");
    put({"2"});
    world.settle();
    world.network.strand("B", "A");
    a.restart();
    world.run_for(1s);
    EXPECT_THAT(b.log(), HasSubstr("has taken its place"));
    world.network.release();
    world.run_for(1s);
    EXPECT_EQ(arrivals(), (Texts{"1", "2"}));
}

TEST_F(Doubting, AReceiverKeepsANumberForEachPartner) {
    Node& c = world.add("C");
    c.define("QLOCAL(B) USAGE(XMITQ)");
    c.define("QREMOTE(OUT) RNAME(IN) RQMNAME(B)");
    c.define("SDR(A.B) XMITQ(B) CONNAME(B)");
    put({"a", "a"});
    start(a);
    c.put("OUT", "c");
    start(c);
    EXPECT_EQ(arrivals(), (Texts{"a", "a", "c"}));
    EXPECT_EQ(b.channels().statuses().size(), 2);
    stop(b, {.queue_manager = "C"});
    EXPECT_EQ(state(a), State::running);
    EXPECT_EQ(received().sequence_number, 2);
    EXPECT_THAT(c.log(), HasSubstr("AMQ9528E"));
}

}  // namespace
}  // namespace quoin::simulation
