#include "tests/support/network/world.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {
namespace {

void check_for_spinning(int steps) {
    if (steps == 500'000) {
        throw std::logic_error{"the queue managers never come to rest"};
    }
}

bool step_if_due(const Node& node) {
    SimulatedRuntime& runtime = node.rig().runtime;
    return !runtime.is_idle() && runtime.step();
}

}  // namespace

Node& World::add(const std::string& host) {
    Node& node = nodes.emplace_back(network, host, random.below(UINT64_MAX));
    node.rig().run_with_others = [this](const auto& is_done) { run_until(is_done); };
    return node;
}

bool World::step() {
    const std::size_t sources = nodes.size() + 1;
    const std::size_t first = random.below(sources);
    for (std::size_t tried = 0; tried < sources; ++tried) {
        const std::size_t source = (first + tried) % sources;
        if (source == nodes.size() ? network.step() : step_if_due(nodes[source])) {
            return true;
        }
    }
    for (const Node& node : nodes) {
        if (const auto& error = node.rig().diagnostics.fatal_error) {
            throw std::logic_error{node.host + " has ended: " + *error};
        }
    }
    return false;
}

void World::settle() {
    for (int steps = 0; step(); ++steps) {
        check_for_spinning(steps);
    }
}

void World::skip_ahead(SteadyTime limit) {
    SteadyTime next = std::min(limit, network.next_deadline());
    for (const Node& node : nodes) {
        next = std::min(next, node.rig().runtime.next_deadline());
    }
    const auto time = std::chrono::ceil<std::chrono::microseconds>(std::max(next, now()) - now());
    network.medium.now += time;
    for (const Node& node : nodes) {
        node.rig().runtime.pass(time);
    }
}

void World::run_for(std::chrono::microseconds time) {
    const SteadyTime end = now() + time;
    for (int rounds = 0; settle(), now() < end; ++rounds) {
        check_for_spinning(rounds);
        skip_ahead(end);
    }
}

void World::run_until(const std::function<bool()>& is_done, std::chrono::microseconds patience) {
    const SteadyTime limit = now() + patience;
    for (int steps = 0; !is_done(); ++steps) {
        check_for_spinning(steps);
        if (step()) {
            continue;
        }
        if (now() >= limit) {
            throw std::logic_error{"what was awaited never happens"};
        }
        skip_ahead(limit);
    }
}

std::string World::logs() const {
    std::string all;
    for (const Node& node : nodes) {
        all += node.log();
    }
    return all;
}

void join(Node& from, Node& to, std::string_view sender, std::string_view receiver) {
    from.define(fmt::format("QLOCAL({}) USAGE(XMITQ)", to.host));
    from.define(fmt::format("{0}({1}.{2}) XMITQ({2}) CONNAME({2})", sender, from.host, to.host));
    to.define(fmt::format("{}({}.{}) {}", receiver, from.host, to.host,
                          receiver == "RQSTR" ? "CONNAME(" + from.host + ")" : ""));
}

}  // namespace quoin::simulation
