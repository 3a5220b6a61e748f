// Seeded runs over two hops, with every fault at once. QUOIN_SIMULATION_STORMS says how many, and
// QUOIN_SIMULATION_SEED from which seed. A failure names its seed, and replays from it exactly.
#include <iostream>
#include <map>
#include <set>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/network/hop.hpp"
#include "tests/support/network/traffic.hpp"
#include "tests/support/network/world.hpp"
#include "tests/support/simulation/rig.hpp"
#include "tests/support/simulation/setting.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;

using Tally = std::map<std::string, std::uint64_t>;

class Storm {
public:
    Storm(std::uint64_t seed, Tally& tally) : world(seed), tally_(tally) {
        world.network.medium.delay = std::chrono::milliseconds{random_.one_of({0, 1, 5, 200})};
        world.network.medium.window = random_.one_of({700, 20'000, 1 << 20});
        first_.define("QREMOTE(OUT) RNAME(IN) RQMNAME(C) XMITQ(B)");
        last_.define(fmt::format("QLOCAL(IN) MAXDEPTH({})", random_.one_of({3, 20, 5000})));
        for (Node& node : world.nodes) {
            node.rig().disk.on_step = [this, &node] {
                if (is_stepping_ && &node == doomed_ && random_.one_in(5)) {
                    throw Crash{};
                }
            };
        }
    }

    void rage() {
        for (int round = 0; round < 800; ++round) {
            if (random_.one_in(calm_)) {
                disturb();
            } else if (random_.one_in(12)) {
                repair();
            } else if (random_.one_in(8)) {
                produce();
            } else if (random_.one_in(8)) {
                consume(random_.one_of({1, 3, 30}));
            }
            advance(random_.between(1, 10));
        }
    }

    /// Once the faults stop, all must arrive, and the channels must still carry more.
    void clear_up() {
        doomed_ = nullptr;
        world.network.release();
        for (Node& node : world.nodes) {
            restore(node);
            node.free_disk();
        }
        drain();
        world.run_until([&] { return traffic_.put(10, true) || (world.run_for(1s), false); });
        drain();
        if (traffic_.fleeting_missing() > 0 && !has_crashed_ && !hops_[0].is_fast &&
            !hops_[1].is_fast) {
            throw BrokenPromise{"NPMSPEED(NORMAL) has lost a message without a crash"};
        }
        const std::string logs = world.logs();
        tally_["  that a full disk held up"] +=
            logs.find("SPACE_NOT_AVAILABLE") != std::string::npos;
        ++tally_[" storms"];
    }

    World world;

private:
    struct Crash {};

    Node& any_node() { return world.nodes[random_.below(world.nodes.size())]; }
    Hop& any_hop() { return hops_.at(random_.below(hops_.size())); }

    void advance(std::uint64_t steps) {
        is_stepping_ = true;
        try {
            while (steps > 0 && world.step()) {
                --steps;
            }
        } catch (const Crash&) {
            ++tally_["crashes within a write"];
            crash(*std::exchange(doomed_, nullptr));
        }
        is_stepping_ = false;
        if (steps > 0) {
            world.skip_ahead(world.now() +
                             std::chrono::milliseconds{random_.one_of({2, 300, 4000})});
        }
    }

    void produce() {
        for (auto count = random_.one_of({1, 2, 8}); count > 0 && first_.is_ready(); --count) {
            const std::size_t size = random_.below(random_.one_in(25) ? 80'000 : 600);
            traffic_.put(size, !random_.one_in(4));
        }
    }

    void consume(int most) {
        for (; most > 0 && last_.is_ready() && traffic_.take(); --most) {
            ++tally_["messages delivered"];
        }
    }

    void note_circumstances(const Hop& hop) {
        tally_["faults with a receiver paused"] +=
            hop.to.is_up() && hop.to.status(hop.channel.view()).state == mover::State::paused ? 1
                                                                                              : 0;
        tally_["faults with a batch in doubt"] +=
            hop.from.is_up() && hop.from.saved_sender(hop.channel.view()).doubt ? 1 : 0;
    }

    void crash(Node& node) {
        has_crashed_ = true;
        ++tally_["crashes"];
        random_.one_in(2) ? node.kill() : node.cut_power();
        if (random_.one_in(2)) {
            node.start();
        }
    }

    /// The restart that follows may or may not leave it the time to finish.
    void quiesce(Node& node) {
        if (node.is_up()) {
            has_crashed_ = true;
            node.channels().quiesce();
            quiescing_.insert(node.host);
        }
    }

    void disturb() {
        Hop& hop = any_hop();
        Node& node = random_.one_in(2) ? hop.from : hop.to;
        const std::string& other = (&node == &hop.from ? hop.to : hop.from).host;
        note_circumstances(hop);
        switch (random_.below(crashes_ ? 11 : 8)) {
            case 0:
            case 1:
                ++tally_["cuts"];
                return world.network.cut(node.host, other);
            case 2:
                ++tally_["cuts of which one end is not told"];
                return world.network.strand(node.host, other);
            case 3:
                return world.network.stall(node.host, other);
            case 4:
                return node.stall_disk(true);
            case 5:
                return node.fill_disk();
            case 6:
                ++tally_["stops"];
                return hop.stop_an_end();
            case 7:
                return hop.reset();
            case 8:
                return quiesce(node);
            case 9:
                doomed_ = &node;
                return;
            default:
                return crash(node);
        }
    }

    void restore(Node& node) {
        node.stall_disk(false);
        if (quiescing_.erase(node.host) > 0 || !node.is_up()) {
            node.restart();
        }
    }

    void repair() {
        Node& node = any_node();
        restore(node);
        if (random_.one_in(3)) {
            node.free_disk();
        }
        any_hop().tend();
        if (random_.one_in(2)) {
            world.network.release();
        }
    }

    void drain() {
        const auto is_busy = [](const Hop& hop) {
            return hop.from.depth(hop.to.host) > 0 ||
                   hop.from.saved_sender(hop.channel.view()).doubt;
        };
        const SteadyTime limit = world.now() + 2h;
        while (traffic_.awaited() > 0 || is_busy(hops_[0]) || is_busy(hops_[1])) {
            if (world.now() > limit) {
                throw BrokenPromise{fmt::format("{} messages never arrive", traffic_.awaited())};
            }
            for (Hop& hop : hops_) {
                hop.tend();
            }
            world.run_for(1s);
            consume(INT32_MAX);
        }
        world.run_for(1s);
        consume(INT32_MAX);
    }

    Tally& tally_;
    Random& random_ = world.random;
    Node& first_ = world.add("A");
    Node& middle_ = world.add("B");
    Node& last_ = world.add("C");
    std::array<Hop, 2> hops_{Hop{first_, middle_, random_}, Hop{middle_, last_, random_}};
    Traffic traffic_{first_, last_};
    const std::uint64_t calm_ = random_.one_of({15, 40, 150});
    const bool crashes_ = !random_.one_in(4);
    /// It will die in the middle of some write.
    Node* doomed_ = nullptr;
    std::set<std::string> quiescing_;
    bool is_stepping_ = false;
    bool has_crashed_ = false;
};

/// Gives the logs.
std::string weather(std::uint64_t seed, Tally& tally) {
    Storm storm{seed, tally};
    try {
        storm.rage();
        storm.clear_up();
    } catch (const std::exception& failure) {
        const std::string logs = storm.world.logs();
        throw BrokenPromise{
            fmt::format("{}; replay it with QUOIN_SIMULATION_SEED={} QUOIN_SIMULATION_STORMS=1\n{}",
                        failure.what(), seed, logs)};
    }
    return storm.world.logs();
}

TEST(Storm, EveryPersistentMessageCrossesTwoHopsOnceAndInOrder) {
    constexpr std::uint64_t usual_storms = 20;
    const std::uint64_t storms = setting("QUOIN_SIMULATION_STORMS", usual_storms);
    const std::uint64_t first = setting("QUOIN_SIMULATION_SEED", 1);
    Tally tally;
    for (std::uint64_t seed = first; seed < first + storms; ++seed) {
        weather(seed, tally);
    }
    for (const auto& [name, count] : tally) {
        std::cout << name << ": " << count << '\n';
        EXPECT_TRUE(count > 0 || storms < usual_storms) << "the simulation never reached " << name;
    }
}

TEST(Storm, ASeedReplaysExactly) {
    Tally tally;
    const std::string logs = weather(1, tally);
    EXPECT_EQ(weather(1, tally), logs);
    EXPECT_NE(weather(2, tally), logs);
}

}  // namespace
}  // namespace quoin::simulation
