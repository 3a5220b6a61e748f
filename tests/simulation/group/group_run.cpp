#include "tests/simulation/group/group_run.hpp"

#include <algorithm>
#include <deque>

#include "tests/simulation/actor.hpp"
#include "tests/simulation/administrator.hpp"
#include "tests/simulation/coordinator.hpp"
#include "tests/simulation/group/saboteur.hpp"

namespace quoin::simulation {
namespace {

constexpr int faults_per_run = 20;

Rig& with_sizes_chosen(Rig& rig) {
    store::Settings& settings = rig.settings;
    settings.segment_bytes = rig.random.one_of({64, 64, 128}) * store::kibibyte;
    settings.checkpoint_interval_bytes = rig.random.between(1, 3) * settings.segment_bytes;
    settings.cache_bytes = rig.random.one_of({1, 16, 256}) * store::kibibyte;
    settings.kept_for_replicas_bytes = rig.random.one_of({0, 0, 64, 1024}) * store::kibibyte;
    return rig;
}

class GroupRun {
public:
    GroupRun(std::uint64_t seed, std::optional<Sync> skipped_sync)
        : world_(seed),
          saboteur_(
              world_, group_, [this](const Machine& machine) { release(&machine); }, skipped_sync) {
        // The machines' clocks differ.
        world_.habits.uses_expiry = false;
        for (std::uint64_t count = random_.between(1, 5); count > 0; --count) {
            actors_.emplace_back(world_);
        }
    }

    ~GroupRun() { release(group_.lender()); }

    GroupRun(const GroupRun&) = delete;
    GroupRun& operator=(const GroupRun&) = delete;

    void live() {
        found();
        for (int fault = 0; fault < faults_per_run; ++fault) {
            saboteur_.break_something();
            work(random_.between(1, random_.one_of({20, 200, 1500})));
            // Left to itself, a run would spend most of its time with no majority.
            if (!random_.one_in(4)) {
                random_.one_in(3) ? saboteur_.mend_everything() : saboteur_.mend_something();
                work(random_.between(1, random_.one_of({20, 200, 1500})));
            }
        }
        audit_every_replica();
    }

    std::map<std::string, std::uint64_t> tally() {
        std::map<std::string, std::uint64_t> counts = saboteur_.tally;
        counts["audits of a new leader"] = audits_;
        counts["stores compared"] = group_.agreement.comparisons();
        counts["puts"] = world_.puts;
        counts["gets under syncpoint"] = world_.messages_got;
        counts["branches found in doubt"] = world_.branches_recovered;
        counts["writes asked of a deposed leader"] = stale_writes_;
        counts["withdrawals"] = group_.count_in_logs("Withdrawing");
        counts["copies of the store"] = group_.count_in_logs("The copy of the store has arrived");
        counts["groups of five"] = group_.machines.size() == 5 ? 1 : 0;
        return counts;
    }

private:
    /// Crashes come here too, but none that loses the first definitions before they are confirmed.
    void found() {
        for (Machine& machine : group_.machines) {
            machine.disk_steps_left = random_.one_in(4) ? random_.between(1, 150) : 0;
        }
        group_.start_all();
        group_.run_for(std::chrono::milliseconds{random_.below(1500)});
        settle();
    }

    void work(std::uint64_t steps) {
        for (; steps > 0; --steps) {
            try {
                follow_the_leader();
                take_a_step();
            } catch (const LeaderLost&) {
                release(group_.lender());
            }
        }
    }

    void take_a_step() {
        const bool can_call = group_.lender() != nullptr && group_.lender()->is_awake();
        const bool has_rivals = std::ranges::count_if(group_.machines, [](const Machine& machine) {
                                    return machine.is_awake() && machine.is_active();
                                }) > 1;
        if (random_.one_in(has_rivals ? 3 : 200)) {
            write_on_every_leader();
        } else if (can_call && random_.one_in(300)) {
            administrator_.alter_a_definition();
        } else if (can_call && !world_.branches.empty() && random_.one_in(10)) {
            coordinator_.act();
        } else if (can_call && random_.one_in(3)) {
            actors_[random_.below(actors_.size())].act();
        } else {
            run_a_little();
        }
    }

    void run_a_little() {
        bool is_busy = true;
        for (std::uint64_t count = random_.between(1, 6); count > 0 && is_busy; --count) {
            is_busy = group_.step() && !group_.is_lender_lost();
        }
        if (random_.one_in(is_busy ? 40 : 2)) {
            group_.pass(std::chrono::milliseconds{25});
        }
    }

    /// Applications use one leader at a time. These writes also reach those that have been deposed.
    void write_on_every_leader() {
        for (Machine& machine : group_.machines) {
            if (!machine.is_awake() || !machine.is_active()) {
                continue;
            }
            stale_writes_ += &machine == group_.newest_leader() ? 0 : 1;
            const std::string name = "W" + std::to_string(++writes_);
            if (machine.queue_manager->define({objects::Kind::namelist, name}, {})) {
                machine.queue_manager->when_durable(
                    [this, name] { confirmed_writes_.push_back(name); });
            }
        }
    }

    void release(const Machine* machine) {
        if (machine == nullptr || machine != group_.lender()) {
            return;
        }
        world_.is_alive = false;
        for (Actor& actor : actors_) {
            actor.lose_connection();
        }
        coordinator_.lose_connection();
        group_.take_back();
    }

    void follow_the_leader() {
        if (group_.is_lender_lost()) {
            release(group_.lender());
        }
        Machine* const leader = group_.newest_leader();
        if (group_.lender() != nullptr || leader == nullptr ||
            leader->active_term <= followed_term_) {
            return;
        }
        followed_term_ = leader->active_term;
        group_.lend(*leader);
        world_.is_alive = true;
        // An audit waits for its answers, which these would hold up for ever.
        leader->is_paused = false;
        leader->disk->capacity.reset();
        for (Machine& machine : group_.machines) {
            machine.runtime.hold(Lane::log, false);
        }
        leader->runtime.hold(Lane::housekeeping, false);
        audit();
    }

    void audit() {
        if (audits_++ == 0) {
            open_to_all(*rig_.queue_manager);
        }
        for (const std::string& name : confirmed_writes_) {
            expect(rig_.queue_manager->describe(objects::Family::namelist, name).has_value(),
                   "what any leader has confirmed survives");
        }
        coordinator_.audit(Model::After::a_crash);
        administrator_.audit(Model::After::a_crash);
    }

    /// Returns when the group is whole, and its leader has been audited.
    void settle() {
        saboteur_.mend_everything();
        for (int attempt = 0; attempt < 20; ++attempt) {
            try {
                group_.run_until("a mended group becomes whole", [this] {
                    // A sync that had already failed may still end a process.
                    group_.start_all();
                    return group_.is_whole();
                });
                follow_the_leader();
                group_.run_for(std::chrono::milliseconds{200});
                if (group_.is_whole() && group_.lender() != nullptr) {
                    return;
                }
            } catch (const LeaderLost&) {
                release(group_.lender());
            }
        }
        throw Violation{"a mended group never keeps a leader"};
    }

    void audit_every_replica() {
        world_.is_busy = false;
        settle();
        for (Machine& machine : group_.machines) {
            if (Machine* const leader = group_.lender(); leader != &machine) {
                release(leader);
                leader->replica->resign(machine.name());
                group_.run_until("a leader resigns", [&] { return !leader->is_active(); });
                settle();
                expect(group_.lender() == &machine, "a handover goes to the replica that is named");
            }
        }
        coordinator_.finish_all();
    }

    World world_;
    Rig& rig_ = with_sizes_chosen(world_.rig);
    Random& random_ = rig_.random;
    Group group_{rig_, random_.one_of<std::size_t>({3, 3, 3, 5})};
    std::deque<Actor> actors_;
    Administrator administrator_{world_};
    Coordinator coordinator_{world_};
    Saboteur saboteur_;
    std::uint64_t followed_term_ = 0;
    std::uint64_t audits_ = 0;
    std::uint64_t writes_ = 0;
    std::uint64_t stale_writes_ = 0;
    std::vector<std::string> confirmed_writes_;
};

}  // namespace

GroupVerdict simulate_group(std::uint64_t seed, std::optional<Sync> skipped_sync) {
    GroupRun run{seed, skipped_sync};
    GroupVerdict verdict;
    try {
        run.live();
    } catch (const std::exception& violation) {
        verdict.violation = violation.what();
    } catch (const LeaderLost&) {
        verdict.violation = "a leader was lost for no reason";
    }
    verdict.tally = run.tally();
    return verdict;
}

}  // namespace quoin::simulation
