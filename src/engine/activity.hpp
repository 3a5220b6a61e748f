// What is counted and timed on the way through puts and gets, for the status displays and metrics.
// None of it is stored, and none of it decides anything.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/runtime.hpp"
#include "store/message.hpp"

namespace quoin::engine {

/// Physical messages since the start, whether or not their units of work were then committed.
struct Traffic {
    std::int64_t messages = 0;
    std::int64_t bytes = 0;
    std::optional<WallTime> last_at;

    void count(const store::Message& message, WallTime now) {
        ++messages;
        bytes += message.body_size;
        last_at = now;
    }
};

/// Of the whole queue manager since the start, so that deleting a queue takes nothing away.
struct Totals {
    Traffic put;
    Traffic got;
    /// Calls of MQCMIT and MQBACK.
    std::int64_t commits = 0;
    std::int64_t backouts = 0;
};

/// How long messages stay on a queue, as averages that weigh the latest samples most.
struct QueueTime {
    std::chrono::microseconds recent{};
    std::chrono::microseconds long_term{};
};

struct ArrivalMark {
    store::Serial serial{};
    WallTime at;
};

struct QueueActivity {
    Traffic put;
    /// Browsing does not count.
    Traffic got;
    /// Timing one message at a time takes no memory for the others.
    std::optional<ArrivalMark> sample;
    std::optional<QueueTime> queue_time;
    /// From the descriptor of a message that was put before the start, once that has been read.
    std::optional<ArrivalMark> recovered;

    /// `is_alone` if the queue holds no other message.
    void note_put(const store::Message& message, WallTime now, bool is_alone);
    void note_get(const store::Message& message, WallTime now);
};

/// When each message of this run was put. Serials rise with time, so a mark now and then is enough.
class ArrivalTimes {
public:
    void note(store::Serial serial, WallTime now) {
        if (marks_.empty() || now - marks_.back().at >= resolution) {
            add({serial, now});
        }
    }

    /// Early by at most the resolution, or 0.4% of the age. Empty if it came before the start.
    [[nodiscard]] std::optional<WallTime> of(store::Serial serial) const;

private:
    static constexpr std::chrono::milliseconds resolution{250};

    void add(ArrivalMark mark);

    std::vector<ArrivalMark> marks_;
};

}  // namespace quoin::engine
