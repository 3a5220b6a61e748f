// What every part of the mover works with, and two ways to leave work for later.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "base/diagnostics.hpp"
#include "base/runtime.hpp"

namespace quoin::engine {
class QueueManager;
}

namespace quoin::mover {

struct Surroundings {
    engine::QueueManager& queue_manager;
    Runtime& runtime;
    Diagnostics& diagnostics;
};

/// Holds one job at most, which never runs once the timer has gone.
class Timer {
public:
    explicit Timer(Runtime& runtime) : runtime_(runtime) {}
    ~Timer() { cancel(); }

    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;

    void set(SteadyTime deadline, Job job) {
        cancel();
        id_ = runtime_.at(deadline, std::move(job));
    }

    void set(SteadyTime::duration delay, Job job) {
        set(runtime_.steady_time() + delay, std::move(job));
    }

    void cancel() {
        if (const auto id = std::exchange(id_, std::nullopt)) {
            runtime_.cancel(*id);
        }
    }

private:
    Runtime& runtime_;
    std::optional<TimerId> id_;
};

/// For jobs that cannot be cancelled: those that it guards do nothing once it is cut, or has gone.
class Lifeline {
public:
    template <typename Work>
    [[nodiscard]] Job guard(Work work) const {
        return [owner = std::weak_ptr{token_}, work = std::move(work)]() mutable {
            if (!owner.expired()) {
                work();
            }
        };
    }

    void cut() { token_.reset(); }

private:
    std::shared_ptr<bool> token_ = std::make_shared<bool>();
};

}  // namespace quoin::mover
