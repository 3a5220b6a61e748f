// Queue managers A and B, the channel A.B, and the queue OUT at A, which leads to IN at B.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/network/world.hpp"

namespace quoin::mover {

inline void PrintTo(const Objection& objection, std::ostream* output) {
    *output << objection.trouble.in_full();
}

}  // namespace quoin::mover

namespace quoin::simulation {

using namespace std::chrono_literals;
using mover::State;
using testing::HasSubstr;
using testing::Not;
using Cause = mover::Objection::Cause;
using Texts = std::vector<std::string>;

inline const ChannelName a_to_b{"A.B"};

/// Nothing if it was obeyed.
inline std::optional<Cause> objection_to(const mover::Obeyed& obeyed) {
    return obeyed ? std::nullopt : std::optional{obeyed.error().cause};
}

inline std::string last_error(const Node& node) {
    const std::optional<mover::Trouble> error = node.status("A.B").last_error;
    return error ? error->in_full() : "";
}

inline State state(const Node& node) {
    return node.status("A.B").state;
}

class Simulated : public testing::Test {
protected:
    void TearDown() override {
        if (HasFailure()) {
            ADD_FAILURE() << world.logs();
        }
    }

    void obey(const mover::Obeyed& obeyed) {
        EXPECT_TRUE(obeyed) << obeyed.error().trouble.in_full();
        world.settle();
    }

    void start(Node& node) { obey(node.channels().start(a_to_b)); }
    void stop(Node& node, const mover::StopOrder& order = {}) {
        obey(node.channels().stop(a_to_b, order));
    }

    World world;
};

class Pair : public Simulated {
protected:
    explicit Pair(std::string_view sender = "SDR", std::string_view receiver = "RCVR") {
        join(a, b, sender, receiver);
        a.define("QREMOTE(OUT) RNAME(IN) RQMNAME(B)");
        b.define("QLOCAL(IN)");
    }

    void put(const Texts& texts, const message::Descriptor& descriptor = persistent) {
        for (const std::string& text : texts) {
            a.put("OUT", text, descriptor);
        }
    }

    /// What has reached IN since the last look.
    Texts arrivals() {
        world.settle();
        return b.drain("IN");
    }

    [[nodiscard]] bool is_in_doubt() const { return a.saved_sender("A.B").doubt.has_value(); }

    /// Gives the trouble, or nothing if all is well.
    std::string ping() {
        std::optional<mover::Obeyed> answer;
        a.channels().ping(a_to_b, 64, [&](mover::Obeyed obeyed) { answer = std::move(obeyed); });
        world.run_until([&] { return answer.has_value(); });
        world.settle();
        return *answer ? "" : answer->error().trouble.in_full();
    }

    Node& a = world.add("A");
    Node& b = world.add("B");
};

}  // namespace quoin::simulation
