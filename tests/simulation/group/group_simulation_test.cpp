// QUOIN_GROUP_SEEDS says how many seeds to run, and QUOIN_SIMULATION_SEED from which. A failure
// replays exactly, and QUOIN_SIMULATION_TRACE=1 then prints the faults and each replica's log.
#include <iostream>

#include <gtest/gtest.h>

#include "replica/consensus.hpp"
#include "tests/simulation/group/group_run.hpp"
#include "tests/support/simulation/setting.hpp"

namespace quoin::simulation {
namespace {

class GroupSimulation : public testing::Test {
    void SetUp() override {
        if (const Result<void> library = replica::check_consensus_library(); !library) {
            GTEST_SKIP() << library.error().message;
        }
    }
};

TEST_F(GroupSimulation, NoFaultBreaksAPromise) {
    constexpr std::uint64_t usual_seeds = 40;
    const std::uint64_t seeds = setting("QUOIN_GROUP_SEEDS", usual_seeds);
    const std::uint64_t first = setting("QUOIN_SIMULATION_SEED", 1);
    std::map<std::string, std::uint64_t> total;
    for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
        const GroupVerdict verdict = simulate_group(seed);
        EXPECT_FALSE(verdict.violation)
            << *verdict.violation << "\nreplay it with "
            << "QUOIN_SIMULATION_SEED=" << seed << " QUOIN_GROUP_SEEDS=1";
        for (const auto& [name, count] : verdict.tally) {
            total[name] += count;
        }
    }
    for (const auto& [name, count] : total) {
        std::cout << name << ": " << count << '\n';
        EXPECT_TRUE(count > 0 || seeds < usual_seeds) << "the simulation never reached " << name;
    }
}

TEST_F(GroupSimulation, ASeedReplaysExactly) {
    const GroupVerdict first = simulate_group(1);
    EXPECT_EQ(simulate_group(1).tally, first.tally);
    EXPECT_NE(simulate_group(2).tally, first.tally);
}

TEST_F(GroupSimulation, NoticesThatTheLogIsNotSynced) {
    std::uint64_t seed = 0;
    GroupVerdict verdict;
    // It also leaves groups that cannot be mended, but the check of safety is the one on trial.
    const auto is_unsafe = [&] {
        return verdict.violation && verdict.violation->find("becomes whole") == std::string::npos;
    };
    while (!is_unsafe() && ++seed <= 50) {
        verdict = simulate_group(seed, Sync::log_write);
    }
    ASSERT_TRUE(is_unsafe());
    std::cout << "seed " << seed << ": " << *verdict.violation << '\n';
}

}  // namespace
}  // namespace quoin::simulation
