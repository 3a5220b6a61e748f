// Removes expired messages. A get removes those that it meets, and a sweep the rest, so that a
// queue that nobody reads does not keep them for ever. Until then they count in the depth.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>

#include "base/runtime.hpp"
#include "engine/directory.hpp"

namespace quoin::engine {

/// The unit of the descriptor's Expiry.
using Tenths = std::chrono::duration<std::int64_t, std::deci>;

inline constexpr std::int32_t longest_expiry = 999'999'999;

/// `expiry` is a number of tenths or MQEI_UNLIMITED.
WallTime expiry_time(std::int32_t expiry, WallTime now);

/// What a get reports: always above zero, or MQEI_UNLIMITED.
std::int32_t remaining_expiry(WallTime expires_at, WallTime now);

struct Core;

class Expiry {
public:
    static constexpr std::chrono::minutes sweep_interval{5};

    explicit Expiry(Core& core) : core_(core) {}

    /// The first live message after `after` that the filter accepts, or null.
    const store::Message* find_live(Queue& queue, const Filter& filter, Rank after);

    /// Some message may expire. While none may, no timer runs.
    void arrange_sweep(SteadyTime::duration delay = sweep_interval);

private:
    /// A message that is off its queue, and stays in the store until its report is made.
    struct Unreported {
        QueueReference queue;
        const store::Message* message;
    };

    void sweep();
    void remove(Queue& queue, const store::Message& message, store::Transaction& transaction);
    void report_next();

    Core& core_;
    std::deque<Unreported> unreported_;
    bool sweep_is_arranged_ = false;
};

}  // namespace quoin::engine
