// The load generator: senders and back ends on threads of this process, whose CPU is not counted.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <vector>

#include "sizing/measuring/players.hpp"

namespace quoin::sizing {

using Seconds = std::chrono::duration<double>;

/// A stretch of load. It begins and ends with no message in the flow, so all the CPU time that is
/// used meanwhile belongs to a whole number of messages.
struct Spell {
    Seconds length;
    /// Messages a second, evenly spaced. With 0, each sender goes on as soon as it has its outputs.
    double rate = 0;
    /// These overrule the length.
    std::size_t fewest;
    std::size_t most;
};

struct Tally {
    std::size_t messages = 0;
    Seconds elapsed{};

    [[nodiscard]] double rate() const { return static_cast<double>(messages) / elapsed.count(); }
};

/// Its calls throw std::runtime_error. Afterwards it is of no more use.
class Load {
public:
    /// The itinerary and the inspector outlive it. Each back end gets `responders` threads.
    Load(const Itinerary& itinerary, Inspector& inspector, std::size_t senders,
         std::size_t responders);
    ~Load() { is_closing_ = true; }

    Load(const Load&) = delete;
    Load& operator=(const Load&) = delete;

    /// Calls `watch` every `glance`, which may throw to end the spell.
    Tally run(const Spell& spell, const std::function<void()>& watch);

    /// Throws if the flow has put more than it should have.
    void check_nothing_is_left() const;

private:
    void check_responders();

    const Itinerary& itinerary_;
    std::atomic<bool> is_closing_ = false;
    std::deque<Sender> senders_;
    std::deque<Responder> responders_;
    /// Last, since its end waits for the threads.
    std::vector<std::future<void>> responding_;
};

}  // namespace quoin::sizing
