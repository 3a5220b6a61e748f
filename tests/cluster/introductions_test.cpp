// A CLUSSDR that is defined while the automatic channel of its name is at any stage of starting.
#include "tests/cluster/members.hpp"

namespace quoin::simulation {
namespace {

/// The full repository G points at F, which calls back by itself, and only then at G.
struct LateSender {
    /// Defines it after so many steps.
    LateSender(int steps, std::string_view connection_name) {
        g.define("QMGR() REPOS(C)");
        cluster.define_receiver(g);
        cluster.define_sender(g, f);
        while (steps-- > 0 && !is_too_late) {
            is_too_late = !world.step();
        }
        cluster.share(f, fmt::format("CLUSSDR(C.G) CONNAME({})", connection_name));
        world.run_for(5s);
    }

    /// A member calls every full repository that its own vouches for.
    bool is_vouched_for() {
        const Node& member = cluster.add_member("A");
        return member.status("C.G").state == mover::State::running;
    }

    World world;
    Cluster cluster{world};
    Node& f = cluster.add_repository("F");
    Node& g = world.add("G");
    bool is_too_late = false;
};

TEST(LateSender, IntroducesTheRepositoryThatItLeadsTo) {
    for (int steps = 0;; ++steps) {
        LateSender late{steps, "G"};
        ASSERT_TRUE(late.is_vouched_for()) << steps << " steps\n" << late.world.logs();
        if (late.is_too_late) {
            break;
        }
    }
}

TEST(LateSender, LendsNoTrustToAChannelThatWentElsewhere) {
    for (int steps = 0;; ++steps) {
        LateSender late{steps, "NOWHERE"};
        ASSERT_FALSE(late.is_vouched_for()) << steps << " steps\n" << late.world.logs();
        if (late.is_too_late) {
            break;
        }
    }
}

}  // namespace
}  // namespace quoin::simulation
