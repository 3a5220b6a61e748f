#include "net/workers.hpp"

#include <pthread.h>
#include <sys/eventfd.h>

#include <utility>

namespace quoin::net {
namespace {

/// As `top -H` shows them.
constexpr std::array<const char*, lane_count> thread_names{"log",    "bodies",     "housekeeping",
                                                           "users",  "passwords",  "handshakes",
                                                           "groups", "host-names", "programs"};

}  // namespace

void Workers::submit(Lane lane, Job work, Job done) {
    const auto index = static_cast<std::size_t>(lane);
    Worker& worker = workers_[index];
    {
        const std::scoped_lock lock{worker.mutex};
        worker.tasks.push_back({std::move(work), std::move(done)});
    }
    if (worker.thread.joinable()) {
        worker.changed.notify_one();
        return;
    }
    worker.thread = std::thread{[this, &worker, name = thread_names[index]] {
        pthread_setname_np(pthread_self(), name);
        serve(worker);
    }};
}

void Workers::serve(Worker& worker) {
    for (;;) {
        std::unique_lock lock{worker.mutex};
        worker.changed.wait(lock, [&] { return worker.stopping || !worker.tasks.empty(); });
        if (worker.stopping) {
            return;
        }
        Task task = std::move(worker.tasks.front());
        worker.tasks.pop_front();
        lock.unlock();
        task.work();
        hand_back(std::move(task));
    }
}

// Each side writes its own flag and then reads the other's, so at least one sees the other: either
// the loop does not sleep, or the doorbell rings. A busy loop costs the worker no system call.

void Workers::hand_back(Task task) {
    {
        const std::scoped_lock lock{finished_mutex_};
        finished_.push_back(std::move(task));
        any_finished_ = true;
    }
    if (asleep_.exchange(false)) {
        eventfd_write(doorbell_, 1);
    }
}

bool Workers::prepare_to_sleep() {
    asleep_ = true;
    return !any_finished_;
}

void Workers::collect() {
    if (!any_finished_.load(std::memory_order_relaxed)) {
        return;
    }
    {
        const std::scoped_lock lock{finished_mutex_};
        collected_.swap(finished_);
        any_finished_ = false;
    }
    for (Task& task : collected_) {
        task.work = nullptr;  // What it holds is released on the thread that gave it.
        std::exchange(task.done, nullptr)();
    }
    collected_.clear();
}

void Workers::stop() {
    for (Worker& worker : workers_) {
        {
            const std::scoped_lock lock{worker.mutex};
            worker.stopping = true;
        }
        worker.changed.notify_one();
    }
    for (Worker& worker : workers_) {
        if (worker.thread.joinable()) {
            worker.thread.join();
        }
        worker.tasks.clear();
    }
    std::vector<Task> dropped;
    const std::scoped_lock lock{finished_mutex_};
    dropped.swap(finished_);
}

}  // namespace quoin::net
