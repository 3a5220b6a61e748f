// What chance would seldom reach: how a group begins and ends, and damage that lies unnoticed.
#include <algorithm>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "replica/consensus.hpp"
#include "replica/opening.hpp"
#include "store/files.hpp"
#include "tests/simulation/group/group.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view default_queue = "SYSTEM.DEFAULT.LOCAL.QUEUE";

class Replicas : public testing::Test {
protected:
    void SetUp() override {
        if (const Result<void> library = replica::check_consensus_library(); !library) {
            GTEST_SKIP() << library.error().message;
        }
    }

    Machine& await_leader() {
        group.take_back();
        group.run_until("one leads", [&] { return group.newest_leader() != nullptr; });
        group.lend(*group.newest_leader());
        open_to_all(*rig.queue_manager);
        return *group.lender();
    }

    Machine& make_whole() {
        group.take_back();
        group.unblock_all();
        group.start_all();
        group.run_for(2s);
        group.run_until("the group is whole", [&] { return group.is_whole(); });
        return await_leader();
    }

    void hand_over_to(Machine& successor) {
        Machine& leader = make_whole();
        if (&leader != &successor) {
            leader.replica->resign(successor.name());
            group.take_back();
            group.run_until("it takes over", [&] { return group.newest_leader() == &successor; });
            await_leader();
        }
    }

    void stop(Machine& machine) {
        group.take_back();
        machine.stop();
    }

    static void put_on(Rig& target, std::string_view text) {
        must(Application{target}.put_one(
            default_queue, {.descriptor = {.persistence = message::Persistence::persistent},
                            .body = SharedBytes::copy_of(bytes_of(text))}));
    }

    std::vector<std::string> browse() {
        Application application{rig};
        const engine::HandleId handle = application.open(default_queue, MQOO_BROWSE).value().handle;
        std::vector<std::string> texts;
        while (const auto next = application.get(
                   handle, {.options = {MQGMO_BROWSE_NEXT}, .buffer_length = UINT32_MAX})) {
            texts.emplace_back(text_of(next->data.view()));
        }
        return texts;
    }

    void give_own_queue_manager(Machine& machine, std::string_view text) {
        Rig alone;
        must(alone.start());
        put_on(alone, text);
        alone.kill();
        const std::vector<std::string> names = alone.disk.list().value();
        for (const std::string& name : names) {
            const auto file = machine.disk->open(name, store::Access::create).value();
            must(file->write(0, alone.disk.bytes_of_file(name)));
            must(file->sync());
        }
    }

    /// Flips a bit in each place where the log has the text.
    static void damage(Machine& machine, std::string_view text) {
        int places = 0;
        const std::vector<std::string> names = machine.disk->list().value();
        for (const std::string& name : names) {
            Bytes& bytes = machine.disk->bytes_of_file(name);
            if (const std::size_t place = text_of(bytes).find(text);
                place != std::string_view::npos) {
                bytes[place] ^= std::byte{1};
                ++places;
            }
        }
        ASSERT_GT(places, 0);
    }

    /// Moves the log on, past checkpoints.
    void churn() {
        Application application{rig};
        must(rig.queue_manager->define({objects::Kind::local_queue, "CHURN"},
                                       {.mode = engine::DefineMode::replace}));
        const auto handle =
            application.open("CHURN", MQOO_OUTPUT | MQOO_INPUT_SHARED).value().handle;
        for (int count = 0; count < 100; ++count) {
            must(application.put(handle,
                                 {.descriptor = {.persistence = message::Persistence::persistent},
                                  .body = SharedBytes{Bytes(10'000)}}));
            must(application.get(handle, {.buffer_length = UINT32_MAX}));
        }
    }

    Rig rig;
    Group group{rig, 3};
    Machine& a = group.machines[0];
    Machine& b = group.machines[1];
    Machine& c = group.machines[2];
};

TEST_F(Replicas, ANewGroupWaitsForAllOfThem) {
    must(a.start());
    must(b.start());
    group.run_for(20s);
    EXPECT_EQ(group.newest_leader(), nullptr);
    EXPECT_EQ(a.replica->report().remark, "waiting for a leader, with no link to c");
    EXPECT_EQ(&make_whole(), &a);
}

TEST_F(Replicas, AQueueManagerBecomesAGroupAndStandsAloneAgain) {
    give_own_queue_manager(c, "from before");
    EXPECT_EQ(&make_whole(), &c);
    hand_over_to(a);
    put_on(rig, "in the group");
    EXPECT_THAT(browse(), ElementsAre("from before", "in the group"));

    stop(a);
    const auto refused = store::Store::open(*a.disk, a.runtime, a.log, rig.settings);
    ASSERT_FALSE(refused);
    EXPECT_THAT(refused.error().message, HasSubstr("quoin replica detach"));
    must(replica::detach(*a.disk));
    const auto alone = store::Store::open(*a.disk, a.runtime, a.log, rig.settings);
    must(alone);
    EXPECT_EQ((*alone)->usage().messages, 2);
    a.runtime.drop_everything();
}

TEST_F(Replicas, ASecondQueueManagersDataIsNeverReplaced) {
    give_own_queue_manager(a, "of a");
    give_own_queue_manager(b, "of b");
    group.start_all();
    group.run_for(20s);
    EXPECT_EQ(group.newest_leader(), nullptr);
    EXPECT_THAT(a.replica->report().remark, HasSubstr("replica b has another"));

    stop(a);
    a.replace_disk();
    make_whole();
    EXPECT_THAT(browse(), ElementsAre("of b"));

    stop(c);
    c.replace_disk();
    give_own_queue_manager(c, "of c");
    must(c.start());
    group.run_for(20s);
    EXPECT_THAT(c.replica->report().remark, HasSubstr("is in a group"));
    EXPECT_EQ(c.replica->store(), nullptr);
}

TEST_F(Replicas, AWipedReplicaCannotElectOneThatLacksACommit) {
    hand_over_to(a);
    group.isolate(c);
    put_on(rig, "only on a and b");
    stop(a);
    stop(b);
    b.replace_disk();
    must(b.start());
    group.unblock_all();
    group.run_for(60s);
    EXPECT_EQ(group.newest_leader(), nullptr);

    make_whole();
    hand_over_to(b);
    EXPECT_THAT(browse(), ElementsAre("only on a and b"));
}

TEST_F(Replicas, ACopyIsGivenToTheReplicaWithoutWhichNothingCanBeAgreed) {
    a.setup.store.kept_for_replicas_bytes = 0;
    hand_over_to(a);
    c.stop();
    put_on(rig, "kept");
    churn();
    group.run_for(1s);
    stop(b);
    stop(a);
    must(a.start());
    must(c.start());
    await_leader();
    EXPECT_THAT(browse(), ElementsAre("kept"));
    EXPECT_THAT(c.log.lines, Contains("The copy of the store has arrived"));
}

TEST_F(Replicas, TheBestLogIsElectedThoughItsTermIsFarBehind) {
    hand_over_to(a);
    group.isolate(b);
    put_on(rig, "not on b");
    stop(a);
    // Terms pass, in which c can be elected and can send b nothing that it will write.
    group.unblock_all();
    for (int election = 0; election < 3; ++election) {
        stop(b);
        stop(c);
        must(b.start());
        must(c.start());
        b.runtime.hold(Lane::log, true);
        group.run_for(3s);
    }
    stop(b);
    stop(c);
    must(a.start());
    must(b.start());
    EXPECT_EQ(&await_leader(), &a);
    EXPECT_THAT(browse(), ElementsAre("not on b"));
}

TEST_F(Replicas, ACopyThatHangsDoesNotKeepTheLeadersLogForEver) {
    hand_over_to(a);
    c.stop();
    c.replace_disk();
    must(c.start());
    c.runtime.hold(Lane::housekeeping, true);
    group.run_for(59s);
    EXPECT_THAT(c.log.lines, testing::Not(Contains(HasSubstr("not fetched in time"))));
    group.run_for(2s);
    EXPECT_THAT(c.log.lines, Contains(HasSubstr("not fetched in time")));
    c.runtime.hold(Lane::housekeeping, false);
    make_whole();
}

TEST_F(Replicas, ALeaderWithoutAMajorityConfirmsNothingAndEnds) {
    hand_over_to(a);
    rig.await_durable();
    group.isolate(a);
    EXPECT_THROW(put_on(rig, "never confirmed"), LeaderLost);
    group.take_back();
    group.run_for(5s);
    EXPECT_FALSE(a.is_active());
    EXPECT_NE(&await_leader(), &a);

    hand_over_to(a);
    EXPECT_THAT(browse(), ElementsAre());
    EXPECT_THAT(a.log.lines, Contains(HasSubstr("Withdrawing")));
}

TEST_F(Replicas, ADeposedLeaderNeverSaysThatABranchIsUnknown) {
    hand_over_to(a);
    Application application{rig};
    const engine::XaRequest commit{.verb = engine::XaRequest::Verb::commit,
                                   .xid = {.format = 1, .global = Bytes(8)}};
    application.xa({.verb = engine::XaRequest::Verb::open});
    EXPECT_EQ(application.xa(commit).code, XaCode::unknown_xid);
    group.isolate(a);
    EXPECT_THROW(application.xa(commit), LeaderLost);
}

TEST_F(Replicas, DamageFoundByRecoveryIsMendedFromTheLeader) {
    hand_over_to(a);
    put_on(rig, "the first message");
    put_on(rig, "the second message");
    group.run_for(1s);
    stop(c);
    damage(c, "the first message");
    hand_over_to(c);
    EXPECT_THAT(c.log.lines, Contains(HasSubstr("takes no part until it has a new copy")));
    EXPECT_THAT(browse(), ElementsAre("the first message", "the second message"));
}

TEST_F(Replicas, ALeaderThatFindsDamageMakesWayAndIsMended) {
    hand_over_to(a);
    put_on(rig, "an old message");
    churn();
    group.run_for(1s);
    damage(c, "an old message");
    hand_over_to(c);
    try {
        EXPECT_THAT(browse(), ElementsAre());
    } catch (const LeaderLost&) {
        EXPECT_THAT(c.log.lines, Contains(HasSubstr("store is damaged")));
    }
    EXPECT_NE(&make_whole(), &c);
    EXPECT_THAT(browse(), ElementsAre("an old message"));
    hand_over_to(c);
    EXPECT_THAT(browse(), ElementsAre("an old message"));
}

TEST_F(Replicas, DataIsNotStartedUnderAnotherName) {
    make_whole();
    stop(b);
    b.setup.name = "c";
    const Result<void> started = b.start();
    ASSERT_FALSE(started);
    EXPECT_EQ(started.error().message, "this data belongs to replica b, not c");
}

}  // namespace
}  // namespace quoin::simulation
