// A waiter that is not a call, so a connection can have one on each of many handles, and go on
// making calls. It takes nothing: whoever it wakes makes a get that does not wait.
#pragma once

#include <functional>
#include <utility>

#include "engine/queue.hpp"

namespace quoin::engine {

class Watch final : public Waiter {
public:
    Watch(QueueReference queue, const Filter& filter, std::function<void()> wake)
        : queue_(std::move(queue)),
          wake_(std::move(wake)),
          ticket_(queue_->waiters.join(*this, filter)) {}

    ~Watch() override { queue_->waiters.leave(ticket_); }

    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    void look_again() override {
        // It may destroy this watch.
        const std::function<void()> wake = wake_;
        wake();
    }

private:
    QueueReference queue_;
    std::function<void()> wake_;
    Waiters::Ticket ticket_;
};

}  // namespace quoin::engine
