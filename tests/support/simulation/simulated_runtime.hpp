// A runtime with no threads and no clock: the caller says when each job runs and when time passes.
#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <map>
#include <optional>

#include "base/runtime.hpp"
#include "tests/support/simulation/random.hpp"

namespace quoin::simulation {

class SimulatedRuntime final : public Runtime {
public:
    explicit SimulatedRuntime(Random& random) : random_(random) {}

    WallTime wall_time() override { return wall_time_; }
    SteadyTime steady_time() override { return steady_time_; }
    void soon(Job job) override { ready_.push_back(std::move(job)); }
    TimerId at(SteadyTime deadline, Job job) override;
    void cancel(TimerId timer) override { timers_.erase(timer); }
    void offload(Lane lane, Job work, Job done) override;

    /// Runs one job, chosen at random among those that could run now. Says whether there was one.
    bool step();

    /// A quick look, for whoever has many runtimes to step. A held lane's work counts as due.
    [[nodiscard]] bool is_idle() const {
        return ready_.empty() && offloaded_ == 0 && next_deadline() > steady_time_;
    }

    /// Runs jobs until none is left. Time stands still. Throws if they never end.
    void run_until_idle();

    /// Moves both clocks. Timers that are then due run in later steps.
    void pass(std::chrono::microseconds time);

    /// Moves the time of day alone, as an operator might.
    void set_wall_time(WallTime time) { wall_time_ = time; }

    /// A lane that is held does no work, like a disk that has stalled.
    void hold(Lane lane, bool is_held) {
        lanes_.at(static_cast<std::size_t>(lane)).is_held = is_held;
    }

    /// The lane whose work is running.
    [[nodiscard]] std::optional<Lane> current_lane() const { return current_lane_; }
    [[nodiscard]] std::size_t timer_count() const { return timers_.size(); }
    [[nodiscard]] SteadyTime next_deadline() const {
        return timers_.empty() ? SteadyTime::max() : timers_.begin()->first.deadline;
    }

    /// Destroys every job unrun, as the end of a process does.
    void drop_everything();

private:
    struct LaneState {
        std::deque<std::pair<Job, Job>> work;
        std::deque<Job> done;
        bool is_held = false;
    };

    bool try_source(std::size_t source);

    Random& random_;
    WallTime wall_time_ = std::chrono::sys_days{std::chrono::year{2030} / 1 / 2};
    SteadyTime steady_time_;
    std::deque<Job> ready_;
    std::map<TimerId, Job> timers_;
    std::uint64_t timers_made_ = 0;
    /// Those whose completion has yet to run.
    std::size_t offloaded_ = 0;
    std::array<LaneState, lane_count> lanes_;
    std::optional<Lane> current_lane_;
};

}  // namespace quoin::simulation
