// QUOIN_SIMULATION_CRASHES says how many crashes to get through, and QUOIN_SIMULATION_SEED from
// which seed. A failure names its seed, and replays from it exactly.
#include <array>
#include <iostream>

#include <gtest/gtest.h>

#include "tests/simulation/run.hpp"
#include "tests/support/simulation/setting.hpp"

namespace quoin::simulation {
namespace {

struct Measure {
    const char* name;
    std::uint64_t Tally::* count;
};

constexpr auto measures = std::to_array<Measure>({
    {"crashes", &Tally::crashes},
    {"  of them power cuts", &Tally::power_cuts},
    {"  during recovery", &Tally::crashes_in_recovery},
    {"  during housekeeping", &Tally::crashes_in_housekeeping},
    {"  after a failed sync", &Tally::failed_syncs},
    {"unsynced sectors lost", &Tally::sectors_lost},
    {"torn writes cut off", &Tally::tails_cut},
    {"checkpoints", &Tally::checkpoints},
    {"segments reused", &Tally::segments_reused},
    {"pieces read for compaction", &Tally::compaction_reads},
    {"writes to the scratch file", &Tally::scratch_writes},
    {"puts", &Tally::puts},
    {"  refused by a full disk", &Tally::puts_refused},
    {"  to topics", &Tally::publications},
    {"gets under syncpoint", &Tally::gets},
    {"  with a selector", &Tally::selected_gets},
    {"branches prepared", &Tally::branches_prepared},
    {"  found in doubt by a restart", &Tally::branches_recovered},
    {"  decided heuristically", &Tally::heuristic_decisions},
});

TEST(Simulation, NoCrashBreaksAPromise) {
    constexpr std::uint64_t usual_crashes = 2'000;
    const std::uint64_t crashes = setting("QUOIN_SIMULATION_CRASHES", usual_crashes);
    Tally total;
    for (std::uint64_t seed = setting("QUOIN_SIMULATION_SEED", 1); total.crashes < crashes;
         ++seed) {
        const Verdict verdict = simulate(seed);
        ASSERT_FALSE(verdict.violation)
            << *verdict.violation << "\nafter crash " << verdict.tally.crashes
            << "; replay it with QUOIN_SIMULATION_SEED=" << seed << " QUOIN_SIMULATION_CRASHES=1";
        for (const Measure& measure : measures) {
            total.*measure.count += verdict.tally.*measure.count;
        }
    }
    for (const Measure& measure : measures) {
        std::cout << measure.name << ": " << total.*measure.count << '\n';
        if (crashes >= usual_crashes) {
            EXPECT_GT(total.*measure.count, 0) << "the simulation never reached " << measure.name;
        }
    }
}

TEST(Simulation, ASeedReplaysExactly) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        EXPECT_EQ(simulate(seed).tally, simulate(seed).tally);
    }
    EXPECT_NE(simulate(1).tally, simulate(2).tally);
}

TEST(Simulation, NoticesEachKindOfSyncGoingMissing) {
    constexpr std::uint64_t most_seeds = 200;
    for (const auto& [sync, name] :
         {std::pair{Sync::log_write, "the log"}, std::pair{Sync::manifest_write, "the manifest"},
          std::pair{Sync::file, "whole files"}, std::pair{Sync::folder, "the folder"}}) {
        std::uint64_t seed = 0;
        Verdict verdict;
        while (!verdict.violation && ++seed <= most_seeds) {
            verdict = simulate(seed, sync);
        }
        ASSERT_TRUE(verdict.violation) << name;
        EXPECT_EQ(simulate(seed, sync).violation, verdict.violation);
        std::cout << "without syncs of " << name << ", seed " << seed << ": " << *verdict.violation
                  << '\n';
    }
}

}  // namespace
}  // namespace quoin::simulation
