#include "tests/support/simulation/simulated_runtime.hpp"

#include <stdexcept>
#include <utility>

namespace quoin::simulation {
namespace {

/// Jobs come from `soon`, from timers, and from each lane's work and completions.
constexpr std::size_t source_count = 2 + (2 * lane_count);

bool run_first(std::deque<Job>& jobs) {
    if (jobs.empty()) {
        return false;
    }
    Job job = std::move(jobs.front());
    jobs.pop_front();
    job();
    return true;
}

}  // namespace

TimerId SimulatedRuntime::at(SteadyTime deadline, Job job) {
    const TimerId timer{deadline, ++timers_made_};
    timers_.emplace(timer, std::move(job));
    return timer;
}

void SimulatedRuntime::offload(Lane lane, Job work, Job done) {
    ++offloaded_;
    lanes_.at(static_cast<std::size_t>(lane)).work.emplace_back(std::move(work), std::move(done));
}

bool SimulatedRuntime::step() {
    const std::size_t first = random_.below(source_count);
    for (std::size_t tried = 0; tried < source_count; ++tried) {
        if (try_source((first + tried) % source_count)) {
            return true;
        }
    }
    return false;
}

bool SimulatedRuntime::try_source(std::size_t source) {
    if (source == 2 * lane_count) {
        return run_first(ready_);
    }
    if (source > 2 * lane_count) {
        if (timers_.empty() || timers_.begin()->first.deadline > steady_time_) {
            return false;
        }
        timers_.extract(timers_.begin()).mapped()();
        return true;
    }
    LaneState& lane = lanes_.at(source / 2);
    if (source % 2 == 1) {
        offloaded_ -= lane.done.empty() ? 0 : 1;
        return run_first(lane.done);
    }
    if (lane.work.empty() || lane.is_held) {
        return false;
    }
    auto [work, done] = std::move(lane.work.front());
    lane.work.pop_front();
    // The completion is queued first, so that a crash within the work does not destroy it early.
    lane.done.push_back(std::move(done));
    current_lane_ = static_cast<Lane>(source / 2);
    work();
    current_lane_.reset();
    return true;
}

void SimulatedRuntime::run_until_idle() {
    constexpr std::size_t most_steps = 2'000'000;
    for (std::size_t steps = 0; step(); ++steps) {
        if (steps == most_steps) {
            throw std::logic_error{"the queue manager never becomes idle"};
        }
    }
}

void SimulatedRuntime::pass(std::chrono::microseconds time) {
    wall_time_ += time;
    steady_time_ += time;
}

void SimulatedRuntime::drop_everything() {
    ready_.clear();
    timers_.clear();
    lanes_ = {};
    offloaded_ = 0;
    current_lane_.reset();
}

}  // namespace quoin::simulation
