// One seeded run: a group under random load while machines and the network fail. Each new leader is
// checked against the same model as a queue manager that stands alone is after a crash.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "tests/support/simulation/simulated_disk.hpp"

namespace quoin::simulation {

struct GroupVerdict {
    /// What the run got to, so that a test can tell that it is not idle.
    std::map<std::string, std::uint64_t> tally;
    /// The first promise that was broken.
    std::optional<std::string> violation;
};

GroupVerdict simulate_group(std::uint64_t seed, std::optional<Sync> skipped_sync = std::nullopt);

}  // namespace quoin::simulation
