// One seeded run: a queue manager under random load that crashes again and again, and is checked
// against the model after each recovery.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tests/support/simulation/simulated_disk.hpp"

namespace quoin::simulation {

/// What a run got to, so that a test can tell that it is not idle.
struct Tally {
    std::uint64_t crashes = 0;
    std::uint64_t power_cuts = 0;
    std::uint64_t crashes_in_recovery = 0;
    std::uint64_t crashes_in_housekeeping = 0;
    std::uint64_t failed_syncs = 0;
    std::uint64_t sectors_lost = 0;
    std::uint64_t tails_cut = 0;
    std::uint64_t checkpoints = 0;
    std::uint64_t segments_reused = 0;
    std::uint64_t compaction_reads = 0;
    std::uint64_t scratch_writes = 0;
    std::uint64_t puts = 0;
    std::uint64_t puts_refused = 0;
    std::uint64_t publications = 0;
    std::uint64_t gets = 0;
    std::uint64_t selected_gets = 0;
    std::uint64_t branches_prepared = 0;
    std::uint64_t branches_recovered = 0;
    std::uint64_t heuristic_decisions = 0;

    friend bool operator==(const Tally&, const Tally&) = default;
};

struct Verdict {
    Tally tally;
    /// The first promise that was broken.
    std::optional<std::string> violation;
};

Verdict simulate(std::uint64_t seed, std::optional<Sync> skipped_sync = std::nullopt);

}  // namespace quoin::simulation
