// Queue managers and the network between them, with one clock and one seed.
#pragma once

#include <chrono>
#include <functional>

#include "tests/support/network/node.hpp"

namespace quoin::simulation {

class World {
public:
    explicit World(std::uint64_t seed = 1) : random(seed) {}

    Node& add(const std::string& host);

    /// Does one thing that is due, chosen at random. Says whether there was one.
    bool step();
    /// Steps until nothing is due. Time stands still. Throws if that never comes.
    void settle();
    /// Moves the clocks to the next deadline, though not past `limit`.
    void skip_ahead(SteadyTime limit);
    void run_for(std::chrono::microseconds time);
    /// Stops at the very step that makes it so. Throws if `patience` passes first.
    void run_until(const std::function<bool()>& is_done,
                   std::chrono::microseconds patience = std::chrono::hours{1});

    [[nodiscard]] SteadyTime now() const { return network.medium.now; }
    [[nodiscard]] std::string logs() const;

    Random random;
    Network network{random};
    std::deque<Node> nodes;
};

/// Defines the channel `FROM.TO` at both ends, and its transmission queue, which is called `TO`.
void join(Node& from, Node& to, std::string_view sender = "SDR",
          std::string_view receiver = "RCVR");

}  // namespace quoin::simulation
