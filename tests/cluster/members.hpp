// A small cluster for the tests of routing, and what they do with it.
#pragma once

#include <gmock/gmock.h>

#include <map>

#include "tests/support/network/cluster.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {

using namespace std::chrono_literals;
using cluster::Subject;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using Texts = std::vector<std::string>;

inline constexpr std::string_view letter_queue = "SYSTEM.CLUSTER.COMMAND.QUEUE";
inline constexpr std::string_view shared_queue = "SYSTEM.CLUSTER.TRANSMIT.QUEUE";

inline Reason reason_of(const auto& outcome) {
    return outcome ? Reason::none : outcome.error().reason;
}

inline engine::ObjectReference at(std::string_view queue, std::string_view queue_manager) {
    return {.name = QueueName{queue}, .queue_manager = QueueManagerName{queue_manager}};
}

/// How many of `count` puts went to each member.
inline std::map<std::string, int> spread(Output& output, int count) {
    std::map<std::string, int> counts;
    for (int number = 0; number < count; ++number) {
        ++counts[output.put(std::to_string(number))];
    }
    return counts;
}

/// The reason in the MQDLH of the next dead letter.
inline Reason dead_letter_at(Node& node) {
    MQDLH header{};
    const engine::Delivery letter = node.get("DEAD").value();
    copy_bytes(letter.data.view().first(sizeof header),
               std::as_writable_bytes(std::span{&header, 1}));
    return static_cast<Reason>(header.Reason);
}

/// The full repository F, and the members A, B and D, of which the last two have the queue IN.
class Routing : public testing::Test {
protected:
    Routing() {
        for (Node* node : {&f, &a, &b, &d}) {
            node->define("QLOCAL(DEAD)");
            node->define("QMGR() DEADQ(DEAD)");
        }
        cluster.share(b, "QLOCAL(IN)");
        cluster.share(d, "QLOCAL(IN)");
        world.settle();
    }

    void TearDown() override {
        if (HasFailure()) {
            std::cout << world.logs();
        }
    }

    void alter(Node& node, std::string_view words) {
        node.define(words);
        world.settle();
    }

    void wait_until_sent(const Node& node) {
        world.run_until([&] { return waiting_to_leave(node) == 0; });
        world.settle();
    }

    World world;
    Cluster cluster{world};
    Node& f = cluster.add_repository("F");
    Node& a = cluster.add_member("A");
    Node& b = cluster.add_member("B");
    Node& d = cluster.add_member("D");
};

}  // namespace quoin::simulation
