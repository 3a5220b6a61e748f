// Seeded storms in clusters. QUOIN_SIMULATION_STORMS says how many small ones,
// QUOIN_SIMULATION_LARGE_STORMS how many of QUOIN_SIMULATION_MEMBERS members,
// QUOIN_SIMULATION_ROUNDS how long, and QUOIN_SIMULATION_SEED from which seed. A failure names its
// seed, and replays from it exactly.
#include <iostream>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/convergence/storm.hpp"
#include "tests/support/simulation/rig.hpp"
#include "tests/support/simulation/setting.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

#ifdef QUOIN_SANITIZED
constexpr std::uint64_t usual_storms = 3;
constexpr std::uint64_t usual_members = 15;
#else
constexpr std::uint64_t usual_storms = 20;
constexpr std::uint64_t usual_members = 100;
#endif

/// Gives the logs.
std::string weather(std::uint64_t seed, std::size_t size, Tally& tally) {
    ClusterStorm storm{seed, size, tally};
    try {
        storm.rage(setting("QUOIN_SIMULATION_ROUNDS", 300 + (4 * size)));
        storm.end_faults();
        storm.check();
    } catch (const std::exception& failure) {
        const bool shows_logs = setting("QUOIN_SIMULATION_LOGS", 0) != 0;
        ADD_FAILURE() << failure.what() << "; replay it with QUOIN_SIMULATION_SEED=" << seed
                      << " QUOIN_SIMULATION_LOGS=1\n"
                      << (shows_logs ? storm.world.logs() : "");
    }
    return storm.world.logs();
}

void report(const Tally& tally) {
    for (const auto& [name, count] : tally) {
        std::cout << name << ": " << count << '\n';
    }
}

TEST(ClusterStorm, SmallClustersConvergeAndDeliverEachMessageOnce) {
    const std::uint64_t storms = setting("QUOIN_SIMULATION_STORMS", usual_storms);
    const std::uint64_t first = setting("QUOIN_SIMULATION_SEED", 1);
    Tally tally;
    for (std::uint64_t seed = first; seed < first + storms; ++seed) {
        weather(seed, 4 + (seed % 5), tally);
    }
    report(tally);
    for (const char* rare :
         {"crashes within a write", "power cuts", "full disks", "partitions", "refreshes",
          "members that left", "members that joined again", "members made again",
          "full repositories made again", "members expelled", "calls that no repository answered",
          "groups put", "messages put, bound", "messages dead-lettered"}) {
        EXPECT_TRUE(tally[rare] > 0 || storms < 20) << "the simulation never reached " << rare;
    }
}

TEST(ClusterStorm, AHundredMembersConvergeAndDeliverEachMessageOnce) {
    const std::uint64_t storms = setting("QUOIN_SIMULATION_LARGE_STORMS", 1);
    const std::uint64_t first = setting("QUOIN_SIMULATION_SEED", 1);
    Tally tally;
    for (std::uint64_t seed = first; seed < first + storms; ++seed) {
        weather(seed, setting("QUOIN_SIMULATION_MEMBERS", usual_members), tally);
    }
    report(tally);
}

TEST(ClusterStorm, ASeedReplaysExactly) {
    Tally tally;
    EXPECT_EQ(weather(1, 4, tally), weather(1, 4, tally));
}

TEST(Convergence, ALetterForWhichThereIsNoRoomWaitsAtItsSender) {
    World world;
    Cluster cluster{world};
    Node& full = cluster.add_repository("F");
    Node& member = cluster.add_member("A");
    full.define("QLOCAL(DEAD)");
    full.define("QMGR() DEADQ(DEAD)");
    full.define("QLOCAL(SYSTEM.CLUSTER.COMMAND.QUEUE) MAXDEPTH(0)");
    cluster.share(member, "QLOCAL(IN)");
    world.run_for(1min);
    EXPECT_THAT(known(full, cluster::Subject::queue), testing::IsEmpty());

    full.define("QLOCAL(SYSTEM.CLUSTER.COMMAND.QUEUE) MAXDEPTH(5000)");
    world.run_for(2min);
    EXPECT_THAT(known(full, cluster::Subject::queue), testing::ElementsAre("IN@A"));
    EXPECT_EQ(full.depth("DEAD"), 0);
}

TEST(Convergence, ADoubtIsSettledThoughARefreshAndARestartHaveLostTheWay) {
    World world;
    Cluster cluster{world};
    cluster.add_repository("F");
    Node& a = cluster.add_member("A");
    Node& b = cluster.add_member("B");
    cluster.share(b, "QLOCAL(IN)");
    world.settle();
    b.stall_disk(true);
    a.put("IN", "once");
    world.settle();
    ASSERT_TRUE(a.saved_sender("C.B").doubt);

    b.kill();
    cluster.refresh(a);
    a.restart();
    b.start();
    world.run_for(2min);
    EXPECT_THAT(b.drain("IN"), testing::ElementsAre("once"));
}

/// What the checks find, if something is done behind their backs when a storm has passed.
std::string complaint_after(const std::function<void(World&)>& meddle) {
    Tally tally;
    ClusterStorm storm{1, 5, tally};
    storm.end_faults();
    storm.world.run_for(1min);
    meddle(storm.world);
    try {
        storm.check();
    } catch (const BrokenPromise& broken) {
        return broken.what();
    }
    return "none";
}

TEST(ClusterStorm, NoticesARecordThatIsWrongOrMissingAndAMessageThatStays) {
    EXPECT_EQ(complaint_after([](World&) {}), "none");
    EXPECT_THAT(complaint_after(
                    [](World& world) { world.nodes.back().define("QLOCAL(SECRET) CLUSTER(C)"); }),
                HasSubstr("wrongly holds SECRET"));
    EXPECT_THAT(complaint_after([](World& world) {
                    world.network.partition({"M4"});
                    Cluster{world}.refresh(world.nodes.back(), true);
                }),
                HasSubstr("M4 lacks F0"));
    EXPECT_THAT(complaint_after([](World& world) {
                    world.network.partition({"M4"});
                    must(world.nodes[0].try_put(
                        {.name = QueueName{"DEAD"}, .queue_manager = QueueManagerName{"M4"}}, "x",
                        persistent));
                }),
                HasSubstr("F0 keeps a message for 'M4'"));
}

TEST(ClusterStorm, NoticesAMessageThatIsLostRepeatedOrMisplaced) {
    World world;
    Node& node = world.add("A");
    node.define("QLOCAL(IN)");
    Parcels parcels;
    parcels.note_put(node, "IN", parcels.new_party());
    parcels.note_put(node, "IN", parcels.new_party("B"));
    parcels.note_refused();
    EXPECT_EQ(parcels.find_missing(), "message 0 from A for IN never arrives");
    const auto complaint_at = [&](const char* text) -> std::string {
        node.put("IN", text);
        try {
            parcels.collect(node, "IN");
        } catch (const BrokenPromise& broken) {
            return broken.what();
        }
        return "none";
    };
    EXPECT_EQ(complaint_at("0"), "none");
    EXPECT_THAT(complaint_at("0"), HasSubstr("arrives twice"));
    EXPECT_THAT(complaint_at("1"), HasSubstr("is bound to B and arrives on IN at A"));
    EXPECT_THAT(complaint_at("2"), HasSubstr("its put was refused"));
}

}  // namespace
}  // namespace quoin::simulation
