// A channel with settings chosen at random, and the administrator who looks after it.
#pragma once

#include <array>

#include "tests/support/network/node.hpp"

namespace quoin::simulation {

class Hop {
public:
    /// How the channel comes to run.
    enum class Manner : std::uint8_t { sender, server, triggered, pulled, called_back };
    static constexpr std::size_t manner_count = 5;

    Hop(Node& near, Node& far, Random& random);

    /// Stops either end, in either mode.
    void stop_an_end();
    /// At the sending end, where it is harmless at any time.
    void reset();
    /// Starts what it has stopped, and a requester that has ended. Nothing else should need it.
    void tend();

    Node& from;
    Node& to;
    const ChannelName channel;
    const Manner manner;
    const bool is_fast;

private:
    struct Choice {
        const char* keyword;
        std::vector<const char*> values;
    };

    [[nodiscard]] bool has_requester() const { return manner >= Manner::pulled; }
    void define();
    /// One value for each attribute, drawn in an order that no compiler can change.
    std::string choose(const std::vector<Choice>& choices);
    void start(Node& end);

    Random& random_;
    /// For the sending end, and the receiving one.
    std::array<bool, 2> is_stopped_{};
};

}  // namespace quoin::simulation
