// Where a queue manager's identifiers start: at its stored lease or at the clock, if that is
// higher.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/time.hpp"

namespace quoin::engine {

inline constexpr std::string_view identifier_lease_key = "identifiers";

/// Starting from the time sets apart a queue manager that is made again under an old name.
constexpr std::uint64_t first_identifier_at(WallTime now) {
    constexpr std::uint64_t numbers_per_microsecond = 1024;
    const auto time = std::max(now.time_since_epoch(), WallTime::duration::zero());
    return static_cast<std::uint64_t>(time.count()) * numbers_per_microsecond;
}

}  // namespace quoin::engine
