// What the actors of one simulated run share.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "base/xa.hpp"
#include "tests/simulation/model.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {

/// Each queue but the sink has a durable subscription. Each topic matches that of the queue in the
/// same place, and those after it.
inline constexpr std::array<std::string_view, sink> subscribed_patterns{"t/a", "t/+", "#"};
inline constexpr std::array<std::string_view, sink> published_topics{"t/a", "t/b", "u"};

/// Each seed has its own mix, because a mix that is even everywhere never builds a deep queue, an
/// empty one or a long unit of work.
struct Habits {
    std::uint64_t put_percent;
    std::uint64_t persistent_percent;
    std::uint64_t large_percent;
    std::uint64_t publish_percent;
    std::uint64_t xa_percent;
    std::uint64_t steps_per_commit;
    /// Runs with expiry never set the clock back, which would bring expired messages to life.
    bool uses_expiry;
    bool fills_disk;

    static Habits choose(Random& random) {
        return {
            .put_percent = random.one_of<std::uint64_t>({35, 50, 65, 90}),
            .persistent_percent = random.one_of<std::uint64_t>({50, 90, 100}),
            .large_percent = random.one_of<std::uint64_t>({0, 2, 10}),
            .publish_percent = random.one_of<std::uint64_t>({0, 10, 50}),
            .xa_percent = random.one_of<std::uint64_t>({0, 30, 100}),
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
    std::map<Xid, ModelBranch> branches;
    /// While false, answers are ignored, since they come from a process that is being torn down.
    bool is_alive = true;
    /// While false, an answer leads to no further call.
    bool is_busy = true;
    bool disk_has_been_full = false;
    std::uint64_t puts = 0;
    std::uint64_t puts_refused = 0;
    std::uint64_t publications = 0;
    std::uint64_t messages_got = 0;
    std::uint64_t messages_selected = 0;
    std::int32_t branches_started = 0;
    std::uint64_t branches_prepared = 0;
    std::uint64_t branches_recovered = 0;
    std::uint64_t heuristic_decisions = 0;
};

}  // namespace quoin::simulation
