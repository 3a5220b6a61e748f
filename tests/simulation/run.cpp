#include "tests/simulation/run.hpp"

#include <algorithm>
#include <chrono>
#include <deque>

#include "tests/simulation/actor.hpp"
#include "tests/simulation/administrator.hpp"
#include "tests/simulation/coordinator.hpp"

namespace quoin::simulation {
namespace {

constexpr std::uint64_t crashes_per_run = 25;

/// Thrown through whatever is running.
struct Crash {};

class Run {
public:
    Run(std::uint64_t seed, std::optional<Sync> skipped_sync) : world_(seed) {
        rig_.settings.segment_bytes = random_.one_of({64, 64, 96, 128}) * store::kibibyte;
        rig_.settings.checkpoint_interval_bytes =
            random_.between(1, 3) * rig_.settings.segment_bytes;
        rig_.settings.cache_bytes = random_.one_of({1, 16, 256}) * store::kibibyte;
        rig_.disk.skipped_sync = skipped_sync;
        rig_.disk.on_step = [this] { count_down(); };
        rig_.disk.on_read = [this] {
            tally_.compaction_reads += rig_.runtime.current_lane() == Lane::housekeeping ? 1 : 0;
        };
        for (std::uint64_t count = random_.between(1, 6); count > 0; --count) {
            actors_.emplace_back(world_);
        }
    }

    ~Run() { end_process(); }

    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    void live_and_crash() {
        while (tally_.crashes < crashes_per_run) {
            try {
                recover();
                work();
            } catch (const Crash&) {
                crash();
            }
        }
        restart();
        coordinator_.finish_all();
        administrator_.check_that_space_comes_back();
    }

    Tally tally() {
        const SimulatedDisk::Counts& counts = rig_.disk.counts;
        tally_.sectors_lost = counts.sectors_lost;
        tally_.checkpoints = counts.manifest_writes / 2;
        tally_.segments_reused = counts.segments_reused;
        tally_.scratch_writes = counts.scratch_writes;
        tally_.tails_cut = std::ranges::count_if(rig_.diagnostics.lines, [](const auto& line) {
            return line.starts_with("Discarding");
        });
        tally_.puts = world_.puts;
        tally_.puts_refused = world_.puts_refused;
        tally_.publications = world_.publications;
        tally_.gets = world_.messages_got;
        tally_.selected_gets = world_.messages_selected;
        tally_.branches_prepared = world_.branches_prepared;
        tally_.branches_recovered = world_.branches_recovered;
        tally_.heuristic_decisions = world_.heuristic_decisions;
        return tally_;
    }

private:
    void count_down() {
        const bool counts = !crash_lane_ || crash_lane_ == rig_.runtime.current_lane();
        if (!counts || steps_left_ == 0) {
            return;
        }
        if (--steps_left_ == 0) {
            throw Crash{};
        }
    }

    void restart() {
        world_.is_alive = true;
        if (const Result<void> started = rig_.start(); !started) {
            throw Violation{"recovery failed: " + started.error().message};
        }
        steps_left_ = 0;
        coordinator_.audit(Model::After::a_crash);
        administrator_.audit(Model::After::a_crash);
    }

    void recover() {
        is_recovering_ = true;
        crash_lane_.reset();
        steps_left_ = random_.one_in(5) ? random_.between(1, tally_.crashes < 2 ? 120 : 35) : 0;
        restart();
        is_recovering_ = false;
        steps_left_ = random_.between(1, random_.one_of({30, 400, 400, 2500}));
        if (random_.one_in(2)) {
            crash_lane_ = random_.one_of({Lane::log, Lane::log, Lane::housekeeping});
            steps_left_ = random_.between(1, crash_lane_ == Lane::log ? 200 : 30);
        }
    }

    [[noreturn]] void work() {
        world_.is_busy = true;
        constexpr int longest_life = 5000;
        for (int step = 0; step < longest_life; ++step) {
            count_down();
            end_if_fatal();
            if (random_.one_in(60)) {
                disturb();
            } else if (!world_.branches.empty() && random_.one_in(8)) {
                coordinator_.act();
            } else if (random_.one_in(2)) {
                actors_[random_.below(actors_.size())].act();
            } else {
                rig_.runtime.step();
            }
        }
        throw Crash{};
    }

    /// As the server does.
    void end_if_fatal() {
        if (rig_.diagnostics.fatal_error) {
            expect(rig_.diagnostics.fatal_error->ends_with("Input/output error"),
                   "only a failed sync is fatal");
            ++tally_.failed_syncs;
            throw Crash{};
        }
    }

    void disturb() {
        switch (random_.below(8)) {
            case 0:
                pause_and_audit();
                break;
            case 1:
                administrator_.alter_a_definition();
                break;
            case 2:
                change_disk();
                break;
            case 3:
            case 4:
                rig_.runtime.hold(random_.one_of({Lane::log, Lane::bodies, Lane::housekeeping}),
                                  random_.one_in(3));
                break;
            default:
                rig_.runtime.pass(std::chrono::milliseconds{random_.one_of({1, 60, 400, 400'000})});
        }
    }

    void change_disk() {
        if (random_.one_in(25)) {
            rig_.disk.fail_next_synced_write = true;
        } else if (rig_.disk.capacity && random_.one_in(4)) {
            rig_.disk.capacity.reset();
        } else if (world_.habits.fills_disk && !rig_.disk.capacity) {
            // The promise about a full disk holds once the store has had room for its reserve.
            pause_and_audit();
            if (!rig_.store->is_full()) {
                rig_.disk.capacity = rig_.disk.used_bytes() + random_.below(100'000);
                world_.disk_has_been_full = true;
            }
        }
    }

    /// Lets every call finish, which they must even on a full disk.
    void pause_and_audit() {
        const std::uint64_t steps_left = std::exchange(steps_left_, 0);
        world_.is_busy = false;
        rig_.disk.fail_next_synced_write = false;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            rig_.runtime.hold(static_cast<Lane>(lane), false);
        }
        rig_.runtime.run_until_idle();
        end_if_fatal();
        for (Actor& actor : actors_) {
            actor.stop_waiting();
            expect(!actor.is_in_call(), "every call is answered");
        }
        expect(!coordinator_.is_in_call(), "every outcome of a branch is confirmed");
        coordinator_.audit(Model::After::a_pause);
        administrator_.audit(Model::After::a_pause);
        if (random_.one_in(3)) {
            administrator_.empty_the_sink();
        }
        world_.is_busy = true;
        steps_left_ = steps_left;
    }

    void end_process() {
        world_.is_alive = false;
        steps_left_ = 0;
        for (Actor& actor : actors_) {
            actor.lose_connection();
        }
        coordinator_.lose_connection();
        rig_.kill();
    }

    void crash() {
        ++tally_.crashes;
        tally_.crashes_in_recovery += is_recovering_ ? 1 : 0;
        tally_.crashes_in_housekeeping += rig_.runtime.current_lane() == Lane::housekeeping ? 1 : 0;
        end_process();
        rig_.disk.fail_next_synced_write = false;
        // After a mere kill, what was not synced can be read, and can still be lost later.
        if (!random_.one_in(3)) {
            ++tally_.power_cuts;
            rig_.disk.cut_power();
        }
        if (!world_.habits.uses_expiry && random_.one_in(4)) {
            rig_.runtime.set_wall_time(rig_.runtime.wall_time() - std::chrono::hours{1});
        }
    }

    World world_;
    Rig& rig_ = world_.rig;
    Random& random_ = rig_.random;
    std::deque<Actor> actors_;
    Administrator administrator_{world_};
    Coordinator coordinator_{world_};
    Tally tally_;
    /// Until the next crash. Zero means that none is coming.
    std::uint64_t steps_left_ = 0;
    /// If set, only the disk operations of this lane are counted, since they are a small share of
    /// all steps and the most delicate.
    std::optional<Lane> crash_lane_;
    bool is_recovering_ = false;
};

}  // namespace

Verdict simulate(std::uint64_t seed, std::optional<Sync> skipped_sync) {
    Run run{seed, skipped_sync};
    Verdict verdict;
    try {
        run.live_and_crash();
    } catch (const std::exception& violation) {
        verdict.violation = violation.what();
    }
    verdict.tally = run.tally();
    return verdict;
}

}  // namespace quoin::simulation
