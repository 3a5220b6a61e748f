// Clusters in the seeded simulation.
#include <gmock/gmock.h>

#include "tests/support/network/cluster.hpp"

namespace quoin::simulation {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Convergence, APartialRepositoryLearnsOfAQueueWhenItUsesIt) {
    World world;
    Cluster cluster{world};
    const Node& full = cluster.add_repository("F");
    Node& a = cluster.add_member("A");
    Node& b = cluster.add_member("B");
    cluster.share(b, "QLOCAL(IN)");
    world.settle();
    EXPECT_THAT(known(full, cluster::Subject::queue), ElementsAre("IN@B"));
    EXPECT_THAT(known(a, cluster::Subject::queue), IsEmpty());

    a.put("IN", "hello");
    world.settle();
    EXPECT_THAT(known(a, cluster::Subject::queue), ElementsAre("IN@B"));
    EXPECT_THAT(b.drain("IN"), ElementsAre("hello"));
}

}  // namespace
}  // namespace quoin::simulation
