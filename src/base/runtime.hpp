// All that the store, the engine and the channels know of the world: time, and a way to have work
// done later or elsewhere. The server implements it with an event loop and threads, and the
// simulation with a seeded scheduler, so both run the same code above it.
//
// Only the engine's thread may call it. A job never runs inside the call that submitted it. When
// the runtime stops, jobs that have not run are destroyed unrun; it must stop, and its workers
// finish, before the objects that submitted jobs are destroyed.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/callback.hpp"
#include "base/time.hpp"

namespace quoin {

/// A queue of blocking work. Each lane runs its jobs one at a time and in order, and independently
/// of the others, so that a commit never waits behind a read or the making of a file.
enum class Lane : std::uint8_t {
    log,
    bodies,
    housekeeping,
    users,
    passwords,
    handshakes,
    groups,
    host_names,
    programs,
};
inline constexpr std::size_t lane_count = 9;

/// Names a timer. Timers fire in the order of their ids.
struct TimerId {
    SteadyTime deadline;
    std::uint64_t number = 0;

    friend auto operator<=>(const TimerId&, const TimerId&) = default;
};

class Runtime {
public:
    virtual ~Runtime() = default;

    virtual WallTime wall_time() = 0;
    virtual SteadyTime steady_time() = 0;

    /// Runs `job` once the requests that have already arrived are served. This is what gathers
    /// commits into one write.
    virtual void soon(Job job) = 0;

    virtual TimerId at(SteadyTime deadline, Job job) = 0;

    /// Does nothing if the timer has fired.
    virtual void cancel(TimerId timer) = 0;

    /// Runs `work`, which may block, away from the engine's thread, and then `done` on it.
    virtual void offload(Lane lane, Job work, Job done) = 0;

    /// The same on an idle lane, for work that can take less time than waking two threads does.
    /// While it has been that quick, `work` may be done within this call.
    virtual void offload_if_slow(Lane lane, Job work, Job done) {
        offload(lane, std::move(work), std::move(done));
    }
};

}  // namespace quoin
