// The choice among instances.
#include "cluster/workload.hpp"

#include <array>

#include <gtest/gtest.h>

#include "tests/support/simulation/random.hpp"

namespace quoin::cluster {
namespace {

/// Candidates that are equal in everything, each at a member of its own.
struct Field {
    explicit Field(std::size_t size) : usages(size), candidates(size) {
        for (std::size_t index = 0; index < size; ++index) {
            candidates[index].member.name = QueueManagerName{std::to_string(index)};
            candidates[index].usage = &usages[index];
        }
    }

    /// How many each gets.
    std::vector<int> put(int count) {
        std::vector<int> shares(candidates.size());
        for (; count > 0; --count) {
            ++shares.at(static_cast<std::size_t>(choose(candidates, policy) - candidates.data()));
            note_choice(candidates, ++choices);
        }
        return shares;
    }

    std::vector<Usage> usages;
    std::vector<Candidate> candidates;
    Policy policy;
    std::uint64_t choices = 0;
};

/// Makes one of two candidates the worse, in one respect alone.
struct Handicap {
    Step step;
    void (*apply)(Candidate& worse, Candidate& better);
};

/// In the order of IBM's algorithm.
const auto handicaps = std::to_array<Handicap>({
    {Step::superseded, [](Candidate& worse, Candidate&) { worse.is_superseded = true; }},
    {Step::no_channel, [](Candidate& worse, Candidate&) { worse.usage = nullptr; }},
    {Step::channel_rank, [](Candidate&, Candidate& better) { better.channel_rank = 1; }},
    {Step::queue_rank, [](Candidate&, Candidate& better) { better.queue_rank = 1; }},
    {Step::put_inhibited, [](Candidate& worse, Candidate&) { worse.allows_puts = false; }},
    {Step::local_instance, [](Candidate&, Candidate& better) { better.is_local = true; }},
    {Step::suspended, [](Candidate& worse, Candidate&) { worse.is_suspended = true; }},
    {Step::channel_state, [](Candidate& worse, Candidate&) { worse.health = Health::retrying; }},
    {Step::network_priority,
     [](Candidate& worse, Candidate& better) {
         better.member = worse.member;
         better.network_priority = 1;
     }},
    {Step::channel_priority, [](Candidate&, Candidate& better) { better.channel_priority = 1; }},
    {Step::queue_priority, [](Candidate&, Candidate& better) { better.queue_priority = 1; }},
    {Step::recently_used,
     [](Candidate&, Candidate& better) {
         if (better.usage != nullptr) {
             better.usage->last_choice = 1;
         }
     }},
    {Step::turn,
     [](Candidate& worse, Candidate&) {
         if (worse.usage != nullptr) {
             worse.usage->load = 1;
         }
     }},
});

TEST(Workload, EachStepOutweighsAllThatFollowIt) {
    for (std::size_t step = 0; step < handicaps.size(); ++step) {
        for (const std::size_t loser : {0, 1}) {
            Field field{2};
            Candidate& worse = field.candidates[loser];
            Candidate& better = field.candidates[1 - loser];
            handicaps.at(step).apply(worse, better);
            // One that cannot be reached is never chosen, whatever the other is.
            for (std::size_t later = std::max<std::size_t>(step + 1, 2); later < handicaps.size();
                 ++later) {
                handicaps.at(later).apply(better, worse);
            }
            field.policy.most_channels = handicaps.at(step).step == Step::turn ? 2 : 1;
            EXPECT_EQ(choose(field.candidates, field.policy), &better) << "step " << step;
            EXPECT_EQ(worse.removed_by, handicaps.at(step).step) << "step " << step;
            EXPECT_EQ(better.removed_by, Step::none);
        }
    }
}

TEST(Workload, ALoneInstanceIsChosenWhateverItsStateIfItCanBeReached) {
    Field field{1};
    Candidate& only = field.candidates[0];
    only.is_suspended = true;
    only.health = Health::stopped;
    EXPECT_EQ(choose(field.candidates, {}), &only);
    only.usage = nullptr;
    EXPECT_EQ(choose(field.candidates, {}), nullptr);
}

TEST(Workload, ARetryingChannelIsBetterThanAStoppedOne) {
    Field field{2};
    field.candidates[0].health = Health::stopped;
    field.candidates[1].health = Health::retrying;
    EXPECT_EQ(field.put(4), (std::vector{0, 4}));
}

TEST(Workload, NetworkPriorityAndUseqAnyDoNotChooseAmongMembers) {
    Field field{3};
    field.candidates[0].network_priority = 9;
    field.candidates[1].is_local = true;
    field.policy.prefers_local = false;
    EXPECT_EQ(field.put(9), (std::vector{3, 3, 3}));
}

TEST(Workload, OnlyTheMostRecentlyUsedChannelsTakeTurns) {
    Field field{4};
    field.policy.most_channels = 2;
    EXPECT_EQ(field.put(10), (std::vector{5, 5, 0, 0}));
    field.candidates[0].health = Health::retrying;
    EXPECT_EQ(field.put(10)[3], 0);
    field.candidates[0].health = Health::ready;
    EXPECT_EQ(field.put(10), (std::vector{0, 5, 5, 0}));
}

TEST(Workload, SharesFollowAnyWeightsToWithinTwoMessagesAtEveryMoment) {
    simulation::Random random{1};
    for (int trial = 0; trial < 200; ++trial) {
        Field field{random.between(2, 5)};
        double total = 0;
        for (Candidate& candidate : field.candidates) {
            candidate.weight = static_cast<int>(
                random.one_in(4) ? random.one_of<std::uint64_t>({1, 99}) : random.between(1, 99));
            total += candidate.weight;
        }
        const auto count = static_cast<int>(random.between(1, random.one_of({20, 3000})));
        const std::vector<int> shares = field.put(count);
        for (std::size_t index = 0; index < shares.size(); ++index) {
            ASSERT_NEAR(shares[index], count * field.candidates[index].weight / total, 2)
                << "trial " << trial;
        }
    }
}

TEST(Workload, AChannelThatWasPassedOverDoesNotCatchUp) {
    Field field{3};
    field.candidates[0].health = Health::retrying;
    EXPECT_EQ(field.put(1000), (std::vector{0, 500, 500}));
    field.candidates[0].health = Health::ready;
    for (const int share : field.put(30)) {
        EXPECT_NEAR(share, 10, 1);
    }
}

}  // namespace
}  // namespace quoin::cluster
