// What the actors of one simulated run share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tests/simulation/model.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {

/// Applications open all but the last, which only MQPUT1 fills and the administrator empties.
inline constexpr std::array<std::string_view, 4> queue_names{"A", "B", "C", "SINK"};
inline constexpr std::size_t sink = queue_names.size() - 1;

/// Each seed has its own mix, because a mix that is even everywhere never builds a deep queue, an
/// empty one or a long unit of work.
struct Habits {
    std::uint64_t put_percent;
    std::uint64_t persistent_percent;
    std::uint64_t large_percent;
    std::uint64_t steps_per_commit;
    /// Runs with expiry never set the clock back, which would bring expired messages to life.
    bool uses_expiry;
    bool fills_disk;

    static Habits choose(Random& random) {
        return {
            .put_percent = random.one_of<std::uint64_t>({35, 50, 65, 90}),
            .persistent_percent = random.one_of<std::uint64_t>({50, 90, 100}),
            .large_percent = random.one_of<std::uint64_t>({0, 2, 10}),
            .steps_per_commit = random.one_of<std::uint64_t>({2, 5, 40}),
            .uses_expiry = random.one_in(3),
            .fills_disk = random.one_in(3),
        };
    }
};

struct World {
    explicit World(std::uint64_t seed) : rig(seed), habits(Habits::choose(rig.random)) {}

    Rig rig;
    Habits habits;
    Model model;
    /// While false, answers are ignored, since they come from a process that is being torn down.
    bool is_alive = true;
    /// While false, an answer leads to no further call.
    bool is_busy = true;
    bool disk_has_been_full = false;
    std::uint64_t puts_refused = 0;
    std::uint64_t messages_got = 0;
};

}  // namespace quoin::simulation
