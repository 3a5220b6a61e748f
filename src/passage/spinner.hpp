// Waits for a moment without sleeping, for as long as that keeps paying. To sleep and be woken
// costs both ends more than most answers take to come.
#pragma once

#include <chrono>

#include <absl/functional/function_ref.h>

namespace quoin::passage {

class Spinner {
public:
    /// False if the caller should sleep.
    bool spin_until(absl::FunctionRef<bool()> is_ready);

private:
    void note_hit();
    void note_miss();
    void note_delay();

    std::chrono::steady_clock::time_point last_yield_;
    /// How many waits are to go without spinning. A short connection never spins.
    unsigned rests_left_ = 64;
    /// The same after the next miss.
    unsigned rests_ = 0;
    /// Rises with each delay, and falls with each hit.
    unsigned crowding_ = 0;
};

}  // namespace quoin::passage
