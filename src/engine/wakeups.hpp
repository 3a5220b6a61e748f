// Waking a get can run its application's next call, which can wake others. So the engine only notes
// who should wake while it changes its state, and wakes them, one after another, once that state is
// whole again.
#pragma once

#include <deque>
#include <optional>
#include <utility>

#include "base/callback.hpp"
#include "engine/queue.hpp"

namespace quoin::engine {

class Wakeups {
public:
    void note_arrival(const QueueReference& queue, const store::Message& message) {
        if ((message.summary.place().flags & (MQMF_SEGMENT | MQMF_MSG_IN_GROUP)) != 0) {
            // It may complete a message or group whose first item has quite other identifiers.
            note_change(queue);
        } else if (!queue->waiters.empty()) {
            due_.push_back({queue, Waiters::Arrival::of(message)});
        }
    }

    /// Every get on the queue should look again.
    void note_change(const QueueReference& queue) {
        const bool is_noted =
            !running_ && !due_.empty() && due_.back().queue == queue && !due_.back().arrival;
        if (!queue->waiters.empty() && !is_noted) {
            due_.push_back({queue, std::nullopt});
        }
    }

    /// For other work that must wait until the state is whole.
    void note_job(Job job) { due_.push_back({.job = std::move(job)}); }

    void run() {
        if (std::exchange(running_, true)) {
            return;
        }
        for (; !due_.empty(); due_.pop_front()) {
            auto& [queue, arrival, job] = due_.front();
            if (job) {
                job();
            } else if (arrival) {
                queue->waiters.offer(*arrival, queue->available);
            } else {
                queue->waiters.wake_all();
            }
        }
        running_ = false;
    }

private:
    struct Due {
        QueueReference queue;
        std::optional<Waiters::Arrival> arrival;
        Job job = {};
    };

    std::deque<Due> due_;
    bool running_ = false;
};

}  // namespace quoin::engine
