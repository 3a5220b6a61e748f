// Removes expired messages. A get removes those that it meets, and a sweep the rest, so that a
// queue that nobody reads does not keep them for ever. Until then they count in the depth.
#pragma once

#include <chrono>
#include <cstdint>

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

class Expiry {
public:
    static constexpr std::chrono::minutes sweep_interval{5};

    Expiry(const Directory& directory, store::Store& store, Runtime& runtime)
        : directory_(directory), store_(store), runtime_(runtime) {}

    /// The first live message after `after` that the filter accepts, or null.
    const store::Message* find_live(Queue& queue, const Filter& filter, Rank after);

    /// Some message may expire. While none may, no timer runs.
    void arrange_sweep(SteadyTime::duration delay = sweep_interval);

private:
    void sweep();

    const Directory& directory_;
    store::Store& store_;
    Runtime& runtime_;
    bool sweep_is_arranged_ = false;
};

}  // namespace quoin::engine
