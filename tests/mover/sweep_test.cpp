// Every fault at every step of a few batches, and a second at every step of the resynchronisation.
// QUOIN_SIMULATION_SWEEPS says under how many seeds, each of which orders the steps differently.
// If it is set, the second fault follows every first one that leaves a batch in doubt.
#include <array>
#include <iostream>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/network/traffic.hpp"
#include "tests/support/network/world.hpp"
#include "tests/support/simulation/rig.hpp"
#include "tests/support/simulation/setting.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;

struct Fault {
    enum class Kind : std::uint8_t { kill, power_cut, cut_link, strand };

    const char* name;
    Kind kind;
    bool strikes_sender;
};

constexpr auto faults = std::to_array<Fault>({
    {"the sender is killed", Fault::Kind::kill, true},
    {"the receiver is killed", Fault::Kind::kill, false},
    {"the sender loses power", Fault::Kind::power_cut, true},
    {"the receiver loses power", Fault::Kind::power_cut, false},
    {"the link is cut", Fault::Kind::cut_link, true},
    {"the link is cut and the sender is not told", Fault::Kind::strand, true},
    {"the link is cut and the receiver is not told", Fault::Kind::strand, false},
});

struct Scene {
    const char* name;
    const char* sender;
    const char* queue;
    /// `p` is persistent, `n` is not, and `L` is persistent and takes two segments.
    std::string_view messages;
};

constexpr Scene two_batches{"two batches", "BATCHSZ(2)", "", "ppp"};
constexpr Scene mixed_batch{"a mixed batch", "BATCHINT(5) BATCHHB(1)", "", "Lnp"};
constexpr Scene full_queue{"a batch that does not fit", "", "MAXDEPTH(1)", "pp"};

struct Blow {
    const Fault* fault;
    int step;
};

enum class Ending : std::uint8_t { no_doubt, committed, backed_out };

/// One run of a scene, from its start until all has arrived.
class Trial {
public:
    Trial(const Scene& scene, std::uint64_t seed) : world(seed) {
        join(sender, receiver);
        sender.define(fmt::format("SDR(A.B) SHORTTMR(1) HBINT(5) {}", scene.sender));
        sender.define("QREMOTE(OUT) RNAME(IN) RQMNAME(B)");
        receiver.define("RCVR(A.B) HBINT(5)");
        receiver.define(fmt::format("QLOCAL(IN) {}", scene.queue));
        for (const char kind : scene.messages) {
            traffic_.put(kind == 'L' ? 34'000 : 10, kind != 'n');
        }
        EXPECT_TRUE(sender.channels().start(ChannelName{"A.B"}));
        sender.rig().await_durable();
    }

    /// Says whether that step comes. For a second blow, it must before a new batch is in doubt.
    bool strike(const Blow& blow) {
        Node& victim = blow.fault->strikes_sender ? sender : receiver;
        if (!run_to(blow, victim)) {
            return false;
        }
        const std::string& other = (blow.fault->strikes_sender ? receiver : sender).host;
        calls_before_ = world.network.calls.size();
        switch (blow.fault->kind) {
            case Fault::Kind::kill:
                victim.restart();
                break;
            case Fault::Kind::power_cut:
                victim.cut_power();
                victim.start();
                break;
            case Fault::Kind::cut_link:
                world.network.cut(victim.host, other);
                break;
            case Fault::Kind::strand:
                world.network.strand(victim.host, other);
        }
        doubt_ = sender.saved_sender("A.B").doubt;
        return true;
    }

    /// Throws unless each message arrives once and in order, and so does one more.
    Ending finish() {
        while (advance()) {
        }
        world.network.release();
        traffic_.put(10, true);
        while (advance()) {
        }
        return ending_;
    }

    World world;
    Node& sender = world.add("A");
    Node& receiver = world.add("B");

private:
    struct Crash {};

    /// A crash can also come before, within and after each thing that the disk does.
    bool run_to(const Blow& blow, Node& victim) {
        steps_left_ = blow.step;
        const bool is_crash = blow.fault->kind <= Fault::Kind::power_cut;
        victim.rig().disk.on_step = [this, is_crash] {
            if (is_crash && is_stepping_ && --steps_left_ <= 0) {
                throw Crash{};
            }
        };
        try {
            while (steps_left_ > 0 && !has_moved_on() && advance()) {
                --steps_left_;
            }
        } catch (const Crash&) {
            is_stepping_ = false;
        }
        victim.rig().disk.on_step = [] {};
        return steps_left_ <= 0;
    }

    [[nodiscard]] bool has_moved_on() const {
        return ending_ != Ending::no_doubt && sender.saved_sender("A.B").doubt;
    }

    bool advance() {
        is_stepping_ = true;
        const bool has_stepped = world.step();
        is_stepping_ = false;
        const bool has_called_again = world.network.calls.size() > calls_before_;
        if (has_called_again && world.random.one_in(15)) {
            world.network.release();
        }
        const engine::SavedChannel saved = sender.saved_sender("A.B");
        if (doubt_ && saved.doubt != doubt_) {
            if (has_called_again) {
                ending_ = saved.committed == doubt_->mark ? Ending::committed : Ending::backed_out;
            }
            doubt_.reset();
        }
        if (has_stepped || traffic_.take()) {
            return true;
        }
        if (traffic_.awaited() == 0 && !saved.doubt && sender.depth("B") == 0) {
            return false;
        }
        if (world.now() > SteadyTime{10min}) {
            throw BrokenPromise{"the messages never arrive"};
        }
        world.skip_ahead(world.now() + 1min);
        return true;
    }

    Traffic traffic_{sender, receiver};
    int steps_left_ = 0;
    bool is_stepping_ = false;
    std::size_t calls_before_ = 0;
    /// What the last blow left in doubt, until that is settled.
    std::optional<engine::Doubt> doubt_;
    Ending ending_ = Ending::no_doubt;
};

using Meddling = std::function<void(Trial&)>;

struct Sweep {
    const Scene& scene;
    std::uint64_t seed = 1;
    Meddling before = [](Trial&) {};
    Meddling after = [](Trial&) {};

    /// Gives nothing if the scene is over before the last blow.
    [[nodiscard]] std::optional<Ending> attempt(const std::vector<Blow>& blows) const {
        Trial trial{scene, seed};
        try {
            before(trial);
            for (const Blow& blow : blows) {
                if (!trial.strike(blow)) {
                    return std::nullopt;
                }
            }
            after(trial);
            return trial.finish();
        } catch (const std::exception& failure) {
            std::string text = fmt::format("{}: {}, seed {}", failure.what(), scene.name, seed);
            for (const Blow& blow : blows) {
                text += fmt::format("; {} at step {}", blow.fault->name, blow.step);
            }
            throw BrokenPromise{text + '\n' + trial.world.logs()};
        }
    }

    /// Adds to `blows` one of this fault, at each step in turn.
    [[nodiscard]] std::vector<Ending> of(const Fault& fault, std::vector<Blow> blows = {}) const {
        std::vector<Ending> endings;
        blows.push_back({&fault, 0});
        while (const std::optional<Ending> ending = attempt(blows)) {
            endings.push_back(*ending);
            ++blows.back().step;
        }
        return endings;
    }

    /// Whether the fault, at some step, earns this complaint.
    [[nodiscard]] bool can_end_in(const Fault& fault, std::string_view complaint) const {
        for (int step = 0;; ++step) {
            try {
                if (!attempt({{&fault, step}})) {
                    return false;
                }
            } catch (const BrokenPromise& broken) {
                if (std::string_view{broken.what()}.starts_with(complaint)) {
                    return true;
                }
            }
        }
    }
};

/// Gives the number of trials.
std::size_t sweep_twice(const Sweep& sweep, bool follows_every_doubt) {
    std::size_t trials = 0;
    std::vector<Blow> followed;
    for (const Fault& fault : faults) {
        const std::vector<Ending> endings = sweep.of(fault);
        trials += endings.size();
        for (const Ending wanted : {Ending::committed, Ending::backed_out}) {
            const std::size_t earlier = followed.size();
            for (std::size_t step = 0; step < endings.size(); ++step) {
                if (endings[step] == wanted) {
                    followed.push_back({&fault, static_cast<int>(step)});
                }
            }
            // A stranded sender still hears the answer if there was one, or the receiver has all.
            EXPECT_TRUE(followed.size() > earlier || fault.kind == Fault::Kind::strand)
                << "no doubt was " << (wanted == Ending::committed ? "committed" : "backed out")
                << " after " << fault.name << " in " << sweep.scene.name;
            if (!follows_every_doubt) {
                const bool is_sample = &sweep.scene == &two_batches && &fault == &faults[4];
                followed.resize(std::min(followed.size(), earlier + (is_sample ? 1 : 0)));
            }
        }
    }
    for (const Blow& first : followed) {
        for (const Fault& fault : faults) {
            trials += sweep.of(fault, {first}).size();
        }
    }
    return trials;
}

TEST(Sweep, NoFaultAtAnyStepLosesRepeatsOrReordersAMessage) {
    const std::uint64_t sweeps = setting("QUOIN_SIMULATION_SWEEPS", 0);
    const std::uint64_t first = setting("QUOIN_SIMULATION_SEED", 1);
    std::size_t trials = 0;
    for (std::uint64_t seed = first; seed < first + std::max<std::uint64_t>(sweeps, 1); ++seed) {
        for (const Scene* scene : {&two_batches, &mixed_batch, &full_queue}) {
            trials += sweep_twice({*scene, seed}, sweeps > 0);
        }
    }
    std::cout << "trials: " << trials << '\n';
}

TEST(Sweep, NoticesAMissingSyncAtEitherEnd) {
    for (const Fault& fault : {faults[2], faults[3]}) {
        const Meddling skip_syncs = [&](Trial& trial) {
            Node& node = fault.strikes_sender ? trial.sender : trial.receiver;
            node.rig().disk.skipped_sync = Sync::log_write;
        };
        // The ends find that their numbers differ, and rightly refuse to go on.
        const Sweep sweep{.scene = two_batches, .before = skip_syncs};
        EXPECT_TRUE(sweep.can_end_in(fault, "the messages never arrive")) << fault.name;
    }
}

TEST(Sweep, NoticesAWrongResolution) {
    const auto is_noticed = [](bool commits, std::string_view complaint) {
        const Meddling resolve_blindly = [=](Trial& trial) {
            const ChannelName name{"A.B"};
            mover::Service& channels = trial.sender.channels();
            if (trial.sender.saved_sender("A.B").doubt) {
                static_cast<void>(channels.stop(name, {.is_forced = true}));
                trial.world.settle();
                EXPECT_TRUE(channels.resolve(name, commits));
                EXPECT_TRUE(channels.reset(name, 1));
                EXPECT_TRUE(channels.start(name));
            }
        };
        return Sweep{.scene = two_batches, .after = resolve_blindly}.can_end_in(faults[0],
                                                                                complaint);
    };
    EXPECT_TRUE(is_noticed(true, "message 1 is lost or overtaken by 3"));
    EXPECT_TRUE(is_noticed(false, "message 1 is repeated or late"));
}

}  // namespace
}  // namespace quoin::simulation
