// The threads behind Runtime::offload: one for each lane, started when it is first needed.
//
// The event loop owns this, and only its thread may call it.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "base/runtime.hpp"

namespace quoin::net {

class Workers {
public:
    /// `doorbell` is an eventfd, rung when work finishes while the loop is asleep.
    explicit Workers(int doorbell) : doorbell_(doorbell) {}
    ~Workers() { stop(); }

    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    void submit(Lane lane, Job work, Job done);

    /// Any thread may have a job collected, as if it were the `done` of some work.
    void post(Job job) { hand_back({nullptr, std::move(job)}); }

    /// Runs the `done` of all work that has finished.
    void collect();

    [[nodiscard]] bool has_finished_any() const { return any_finished_; }

    /// Asks for the doorbell until `wake`. False if there is something to collect already.
    [[nodiscard]] bool prepare_to_sleep();
    void wake() { asleep_.store(false, std::memory_order_relaxed); }

    /// Waits for the work in progress, and destroys the rest unrun.
    void stop();

private:
    struct Task {
        Job work;
        Job done;
    };

    struct Worker {
        std::mutex mutex;
        std::condition_variable changed;
        std::deque<Task> tasks;
        bool stopping = false;
        std::thread thread;
    };

    void serve(Worker& worker);
    void hand_back(Task task);

    int doorbell_;
    std::array<Worker, lane_count> workers_;

    std::mutex finished_mutex_;
    std::vector<Task> finished_;
    /// Changes places with `finished_`, so that neither allocates again.
    std::vector<Task> collected_;
    std::atomic<bool> any_finished_ = false;
    std::atomic<bool> asleep_ = false;
};

}  // namespace quoin::net
