// A crash at every step of moving waiting messages from a member that has failed to another.
// QUOIN_SIMULATION_SWEEPS says under how many seeds, each of which orders the steps differently.
#include <iostream>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/convergence/parcels.hpp"
#include "tests/support/network/cluster.hpp"
#include "tests/support/simulation/rig.hpp"
#include "tests/support/simulation/setting.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;

struct Blow {
    bool strikes_sender = false;
    bool cuts_power = false;
    /// The channel has a transmission queue of its own, so a message changes queue as it moves.
    bool has_own_queue = false;
    /// To show that the sweep can fail.
    bool skips_syncs = false;
    int step = 0;
};

/// A sends to B, which stops answering with a batch in doubt and then dies. C is its replacement.
class Trial {
public:
    Trial(std::uint64_t seed, const Blow& blow) : world(seed), blow_(blow) {
        sender_.define(blow.has_own_queue ? "QMGR() DEFCLXQ(CHANNEL)" : "QMGR() DEFCLXQ(SCTQ)");
        cluster_.make_repository(sender_, "SHORTTMR(5)");
        cluster_.join(failed_, "SHORTTMR(5) BATCHSZ(1) CLWLPRTY(1)");
        cluster_.join(replacement_, "SHORTTMR(5) BATCHSZ(2)");
        cluster_.share(failed_, "QLOCAL(IN)");
        cluster_.share(replacement_, "QLOCAL(IN)");
        world.settle();

        failed_.stall_disk(true);
        // Once the doubt is settled, this one may go either way.
        put(MQOO_BIND_NOT_FIXED, "");
        world.settle();
        EXPECT_TRUE(sender_.saved_sender("C.B").doubt);
        put(MQOO_BIND_NOT_FIXED, "C");
        put(MQOO_BIND_ON_OPEN, "B");
        put(MQOO_BIND_NOT_FIXED, "C");
        put(MQOO_BIND_NOT_FIXED, "C");
        failed_.kill();
    }

    /// Says whether that step comes. Those of the disk count too.
    bool strike() {
        Node& victim = blow_.strikes_sender ? sender_ : replacement_;
        victim.rig().disk.skipped_sync =
            blow_.skips_syncs ? std::optional{Sync::log_write} : std::nullopt;
        int steps_left = blow_.step;
        victim.rig().disk.on_step = [&] {
            if (--steps_left <= 0) {
                throw Crash{};
            }
        };
        try {
            while (steps_left > 0 && advance()) {
                --steps_left;
            }
        } catch (const Crash&) {
            steps_left = 0;
        }
        victim.rig().disk.on_step = [] {};
        blow_.cuts_power ? victim.cut_power() : victim.kill();
        victim.start();
        return steps_left == 0;
    }

    /// Throws unless those that are free reach C while B is down, and the rest B when it is back.
    void finish() {
        world.run_for(10min);
        parcels_.collect(replacement_, "IN");
        if (parcels_.delivered != 3) {
            throw BrokenPromise{fmt::format("{} of 3 have moved", parcels_.delivered)};
        }
        failed_.start();
        world.run_for(30min);
        parcels_.collect(replacement_, "IN");
        parcels_.collect(failed_, "IN");
        if (const std::string missing = parcels_.find_missing(); !missing.empty()) {
            throw BrokenPromise{missing};
        }
        EXPECT_EQ(waiting_to_leave(sender_), 0);
    }

    World world;

private:
    struct Crash {};

    void put(std::int32_t binding, const char* destination) {
        Output{sender_, "IN", binding}.put(parcels_.next_text());
        parcels_.note_put(sender_, "IN", parcels_.new_party(destination));
    }

    /// Says whether there was anything left to do.
    bool advance() {
        while (!world.step()) {
            if (replacement_.depth("IN") == 3) {
                return false;
            }
            if (world.now() > SteadyTime{1min}) {
                throw BrokenPromise{"the messages never move"};
            }
            world.skip_ahead(world.now() + 1s);
        }
        return true;
    }

    const Blow blow_;
    Cluster cluster_{world};
    Node& sender_ = world.add("A");
    Node& failed_ = world.add("B");
    Node& replacement_ = world.add("C");
    Parcels parcels_;
};

/// Gives the number of trials. Throws at the first that fails.
int sweep(std::uint64_t seed, Blow blow) {
    for (bool is_reached = true; is_reached; ++blow.step) {
        Trial trial{seed, blow};
        try {
            is_reached = trial.strike();
            trial.finish();
        } catch (const std::exception& failure) {
            throw BrokenPromise{fmt::format(
                "{}; seed {}, step {}, the sender: {}, a power cut: {}, its own queue: {}\n{}",
                failure.what(), seed, blow.step, blow.strikes_sender, blow.cuts_power,
                blow.has_own_queue, trial.world.logs())};
        }
    }
    return blow.step;
}

TEST(ReallocationSweep, NoCrashAtAnyStepLosesOrRepeatsAMessage) {
    const std::uint64_t first = setting("QUOIN_SIMULATION_SEED", 1);
    int trials = 0;
    for (auto seed = first; seed < first + setting("QUOIN_SIMULATION_SWEEPS", 1); ++seed) {
        trials += sweep(seed, {.strikes_sender = true, .cuts_power = true, .has_own_queue = true});
#ifndef QUOIN_SANITIZED
        trials += sweep(seed, {.strikes_sender = true, .has_own_queue = true});
        for (const bool cuts_power : {false, true}) {
            trials += sweep(seed, {.strikes_sender = true, .cuts_power = cuts_power});
            trials += sweep(seed, {.cuts_power = cuts_power});
        }
#endif
    }
    std::cout << "trials: " << trials << '\n';
    EXPECT_GT(trials, 20);
}

TEST(ReallocationSweep, NoticesAMissingSync) {
    EXPECT_THAT([] { sweep(1, {.cuts_power = true, .skips_syncs = true}); },
                testing::ThrowsMessage<BrokenPromise>(testing::HasSubstr("of 3 have moved")));
}

}  // namespace
}  // namespace quoin::simulation
