#include "passage/spinner.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>

namespace quoin::passage {

bool Spinner::spin_until(absl::FunctionRef<bool()> is_ready) {
    using namespace std::chrono_literals;
    // Turns bound the cost where other threads run between them, and time where none does.
    constexpr unsigned fewest_turns = 16;
    constexpr auto shortest = 50us;
    constexpr auto longest = 1ms;
    // A server that always had work would starve the clients that spin on its core.
    constexpr auto longest_stint = 200us;

    if (rests_left_ > 0) {
        --rests_left_;
        return false;
    }
    const auto start = std::chrono::steady_clock::now();
    if (start - last_yield_ < longest_stint && is_ready()) {
        return true;
    }
    for (unsigned turns = 1;; ++turns) {
        // Whoever is to answer may need this very core.
        sched_yield();
        last_yield_ = std::chrono::steady_clock::now();
        const auto spent = last_yield_ - start;
        if (spent > longest) {
            note_delay();
            return is_ready();
        }
        if (is_ready()) {
            note_hit();
            return true;
        }
        if (turns >= fewest_turns && spent > shortest) {
            note_miss();
            return false;
        }
    }
}

void Spinner::note_hit() {
    rests_ -= (rests_ + 3) / 4;
    crowding_ -= (crowding_ + 63) / 64;
}

void Spinner::note_miss() {
    constexpr unsigned most_rests = 64;
    rests_left_ = rests_;
    rests_ = std::min((2 * rests_) + 1, most_rests);
}

/// Another program has had a whole time slice, which a sleeper's waking would have cut short. That
/// happens now and then under any load. If it happens often, the core is not ours to spin on.
void Spinner::note_delay() {
    constexpr unsigned weight = 64;
    constexpr unsigned most_crowding = 4096;
    crowding_ = std::min((2 * crowding_) + weight, most_crowding);
    rests_left_ = crowding_ > 3 * weight ? 2 * crowding_ : 0;
}

}  // namespace quoin::passage
