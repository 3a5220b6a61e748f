#include <gmock/gmock.h>

#include "tests/store/fixture.hpp"

namespace quoin::store {
namespace {

class Space : public StoreTest {
protected:
    /// Puts until one is refused.
    std::vector<const Message*> fill_disk(std::size_t size,
                                          Durability durability = Durability::persistent) {
        rig.runtime.run_until_idle();
        rig.disk.capacity = rig.disk.used_bytes() + mebibyte;
        std::vector<const Message*> messages;
        Outcome<const Message*> next;
        while ((next = put(std::string(size, 'f'), durability))) {
            messages.push_back(*next);
        }
        EXPECT_EQ(next.error().reason, Reason::q_space_not_available);
        EXPECT_THAT(next.error().explanation, testing::HasSubstr("No space left on device"));
        return messages;
    }
};

TEST_F(Space, CommitsThatArriveTogetherShareOneWrite) {
    must(stage("makes the reserve"));
    const std::uint64_t before = rig.disk.counts.log_writes;
    int confirmed = 0;
    for (int count = 0; count < 20; ++count) {
        Transaction transaction;
        transaction.enqueue(*stage("m").value());
        rig.store->commit(transaction);
        rig.store->when_durable([&] { ++confirmed; });
    }
    rig.runtime.run_until_idle();
    EXPECT_EQ(confirmed, 20);
    EXPECT_EQ(rig.disk.counts.log_writes - before, 1);
}

TEST_F(Space, MessagesThatLingerDoNotKeepTheirSegments) {
    std::uint64_t most_used = 0;
    for (int count = 0; count < 100; ++count) {
        must(put("lingers " + std::to_string(count)));
        churn(100 * kibibyte);
        most_used = std::max(most_used, rig.disk.used_bytes());
    }
    EXPECT_LE(most_used, 14 * rig.settings.segment_bytes);
    EXPECT_GT(rig.disk.counts.segments_reused, 100);
    const Bodies before = bodies();
    must(reopen());
    EXPECT_EQ(bodies(), before);
    EXPECT_EQ(before.begin()->second, "lingers 0");
}

TEST_F(Space, AFullDiskStopsPutsAndNothingElse) {
    const std::vector<const Message*> messages = fill_disk(300);
    EXPECT_TRUE(rig.store->is_full());
    // Far more commits than the reserve could hold without being used again.
    for (int count = 0; count < 1'000; ++count) {
        rig.store->count_delivery(*messages.front());
        rig.await_durable();
    }
    for (const Message* message : messages) {
        remove(message);
    }
    EXPECT_TRUE(put("there is room again"));
}

/// Here a checkpoint takes many segments, and housekeeping stalls and is killed at random.
TEST_F(Space, ADeepQueueDrainsFromAFullDiskWhateverHappensToHousekeeping) {
    for (int batch = 0; batch < 12; ++batch) {
        Transaction transaction;
        for (int count = 0; count < 500; ++count) {
            transaction.enqueue(*stage("").value());
        }
        commit(transaction);
    }
    rig.runtime.run_until_idle();
    rig.disk.capacity = rig.disk.used_bytes();
    while (put("")) {
    }

    const std::uint64_t checkpoints_before = rig.disk.counts.manifest_writes / 2;
    for (int life = 0; life < 40; ++life) {
        std::vector<const Message*> messages;
        rig.store->for_each_message([&](const Message& message) { messages.push_back(&message); });
        rig.runtime.hold(Lane::housekeeping, rig.random.one_in(2));
        // From the back, so that no segment is freed by being emptied.
        for (std::uint64_t count = rig.random.below(150); count > 0; --count) {
            Transaction transaction;
            transaction.remove(*messages.at(messages.size() - count));
            rig.store->commit(transaction);
            bool is_confirmed = false;
            rig.store->when_durable([&] { is_confirmed = true; });
            while (!is_confirmed && rig.runtime.step()) {
            }
            if (!is_confirmed) {
                rig.runtime.hold(Lane::housekeeping, false);
                rig.run_until([&] { return is_confirmed; });
            }
        }
        must(reopen());
    }
    EXPECT_GT(rig.disk.counts.manifest_writes / 2, checkpoints_before + 5);
}

TEST_F(Space, ComesBackWithoutFurtherTrafficWhenMostOfEachSegmentDies) {
    Transaction removals;
    for (int count = 0; count < 100; ++count) {
        must(put("stays"));
        removals.remove(*put(std::string(50'000, 'x')).value());
    }
    commit(removals);
    rig.runtime.run_until_idle();
    EXPECT_LE(rig.disk.used_bytes(), 16 * rig.settings.segment_bytes);
}

TEST_F(Space, ADiskWithLittleMoreThanTheReserveTakesPutsWheneverItIsEmpty) {
    rig.disk.capacity = (6 * rig.settings.segment_bytes) - 1;
    for (int count = 0; count < 200; ++count) {
        const Outcome<const Message*> message = put("passes through");
        ASSERT_TRUE(message) << count;
        remove(*message);
    }
}

TEST_F(Space, IsNoticedAgainEvenIfNobodyPuts) {
    fill_disk(30'000);
    rig.disk.capacity.reset();
    rig.runtime.pass(std::chrono::seconds{2});
    rig.runtime.run_until_idle();
    EXPECT_FALSE(rig.store->is_full());
}

TEST_F(Space, PutsResumeWhenSomethingElseLeavesTheDisk) {
    std::size_t count = fill_disk(30'000).size();
    // A long put that is refused leaves pieces, whose room a restart would win back.
    while (put(std::string(300, 'f'))) {
        ++count;
    }
    must(reopen());
    EXPECT_EQ(bodies().size(), count);
    EXPECT_FALSE(put("no"));
    rig.disk.capacity.reset();
    EXPECT_TRUE(put("yes"));
    EXPECT_FALSE(rig.store->is_full());
}

TEST_F(Space, AMessageLargerThanTheDiskIsRefusedAndLeavesNothing) {
    rig.runtime.run_until_idle();
    rig.disk.capacity = rig.disk.used_bytes() + mebibyte;
    EXPECT_FALSE(put(std::string(2 * mebibyte, 'x')));
    EXPECT_TRUE(bodies().empty());
    EXPECT_TRUE(put(std::string(mebibyte / 2, 'x')));
}

TEST_F(Space, NonPersistentContentSpillsAndItsFileGoesWithIt) {
    const std::vector<const Message*> messages = fill_disk(5'000, Durability::transient);
    EXPECT_GT(messages.size() * 5'000, 2 * rig.settings.cache_bytes);
    for (const Message* message : messages) {
        ASSERT_EQ(body_of(*message), std::string(5'000, 'f'));
        remove(message);
    }
    rig.runtime.run_until_idle();
    EXPECT_THAT(rig.disk.list().value(), testing::Not(testing::Contains(scratch_file)));
    EXPECT_TRUE(put("again", Durability::transient));
}

TEST_F(Space, MemoryHolds64MebibytesOfBodiesAnd16OnTheirWayOut) {
    rig.settings.cache_bytes = Settings{}.cache_bytes;
    must(reopen());
    const SharedBytes body{Bytes(mebibyte - Content{}.footprint())};
    int staged = 0;
    const auto offer = [&](int count) {
        for (; count > 0; --count) {
            rig.store->stage({}, Durability::transient, {.body = body},
                             [&](const Outcome<const Message*>& made) { staged += made ? 1 : 0; });
        }
        rig.runtime.run_until_idle();
    };
    offer(64);
    EXPECT_THAT(rig.disk.list().value(), testing::Not(testing::Contains(scratch_file)));
    offer(1);
    EXPECT_THAT(rig.disk.list().value(), testing::Contains(scratch_file));

    // The put that passes the 16 MiB is taken, and the next waits.
    rig.runtime.hold(Lane::bodies, true);
    offer(18);
    EXPECT_EQ(staged, 65 + 17);
    rig.runtime.hold(Lane::bodies, false);
    rig.runtime.run_until_idle();
    EXPECT_EQ(staged, 65 + 18);
}

TEST_F(Space, PutsWaitWhileTheDiskIsBehind) {
    must(stage("makes the reserve"));
    rig.runtime.hold(Lane::log, true);
    std::size_t staged = 0;
    for (int count = 0; count < 100; ++count) {
        rig.store->stage({}, Durability::persistent, {.body = SharedBytes{Bytes(4'000)}},
                         [&](const Outcome<const Message*>&) { ++staged; });
    }
    rig.runtime.run_until_idle();
    EXPECT_LE(staged * 4'000, rig.settings.write_bytes() + 4'000);
    rig.runtime.hold(Lane::log, false);
    rig.runtime.run_until_idle();
    EXPECT_EQ(staged, 100);
}

}  // namespace
}  // namespace quoin::store
