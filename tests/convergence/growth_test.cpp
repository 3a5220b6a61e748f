// How repository traffic and memory grow with a cluster. It prints the table of
// docs/cluster-internals.md, and fails if a cost grows faster than it should.
#include <malloc.h>

#include <iostream>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "cluster/repository.hpp"
#include "engine/clustering/console.hpp"
#include "tests/support/network/cluster.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t queues_each = 10;
constexpr std::size_t names_used = 5;

struct Cost {
    std::int64_t letters = 0;
    std::int64_t bytes = 0;
};

struct Figures {
    Cost forming;
    Cost first_open;
    Cost change;
    Cost popular_change;
    // Bytes of heap.
    std::int64_t full_repository = 0;
    std::int64_t partial_repository = 0;
    std::int64_t full_process = 0;
    std::int64_t partial_process = 0;
};

std::int64_t heap_in_use() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

/// It loads several copies, since the allocator counts its few spare blocks as in use.
std::int64_t heap_of_repository(const Node& node) {
    constexpr int copies = 20;
    RecordedDiagnostics diagnostics;
    const std::int64_t before = heap_in_use();
    std::list<cluster::Repository> loaded;
    for (int copy = 0; copy < copies; ++copy) {
        cluster::Repository& repository = loaded.emplace_back(
            cluster::ClusterName{"C"}, cluster::Member{}, nullptr, diagnostics, nullptr);
        node.rig().store->for_each_definition([&](std::string_view key, ByteView value) {
            if (key.starts_with("cluster/C ")) {
                must(repository.load(key, value));
            }
        });
    }
    return (heap_in_use() - before) / copies;
}

/// The store, the engine and the channels, and not the simulated disk.
std::int64_t heap_freed_by_killing(Node& node) {
    const std::int64_t before = heap_in_use();
    node.kill();
    return before - heap_in_use();
}

class Measurement {
public:
    explicit Measurement(std::size_t size) : size_(size) {}

    Figures take() {
        Figures figures;
        figures.forming = cost_of([&] { form(); });
        use_queues();
        Node& user = world_.nodes[2];
        const std::string queue = name_of_queue(size_ - 2, 0);
        figures.first_open = cost_of([&] { user.put(queue, "x"); });
        figures.change = cost_of([&] { alter(world_.nodes[size_ - 2], queue); });
        figures.popular_change = cost_of([&] { alter(world_.nodes.back(), "COMMON"); });
        figures.full_repository = heap_of_repository(world_.nodes[0]);
        figures.partial_repository = heap_of_repository(user);
        figures.partial_process = heap_freed_by_killing(user);
        figures.full_process = heap_freed_by_killing(world_.nodes[0]);
        return figures;
    }

private:
    /// That member has it, and so has the next.
    [[nodiscard]] std::string name_of_queue(std::size_t member, std::size_t index) const {
        return fmt::format("APP.{:03}.QUEUE.{}", member % size_, index);
    }

    void form() {
        for (std::size_t member = 0; member < size_; ++member) {
            const std::string host = fmt::format("QM{:03}", member);
            Node& node = member < 2 ? cluster_.add_repository(host) : cluster_.add_member(host);
            for (std::size_t index = 0; index < queues_each; ++index) {
                const std::size_t first_host = index % 2 == 0 ? member : member + size_ - 1;
                cluster_.share(node,
                               fmt::format("QLOCAL({})", name_of_queue(first_host, index / 2)));
                world_.settle();
            }
        }
        cluster_.share(world_.nodes.back(), "QLOCAL(COMMON)");
    }

    void use_queues() {
        world_.settle();
        for (std::size_t member = 0; member < size_; ++member) {
            world_.nodes[member].put("COMMON", "x");
            for (std::size_t index = 1; index < names_used; ++index) {
                world_.nodes[member].put(name_of_queue(member + index, index), "x");
            }
        }
        world_.run_for(1s);
    }

    static void alter(Node& node, const std::string& queue) {
        node.define(fmt::format("QLOCAL({}) CLWLPRTY(5)", queue));
    }

    [[nodiscard]] Cost so_far() const {
        Cost cost;
        for (const Node& node : world_.nodes) {
            const engine::ClusterTraffic traffic = node.queue_manager().clusters().traffic();
            cost.letters += traffic.letters_sent;
            cost.bytes += traffic.bytes_sent;
        }
        return cost;
    }

    Cost cost_of(const std::function<void()>& act) {
        const Cost before = so_far();
        act();
        world_.run_for(1s);
        const Cost after = so_far();
        return {after.letters - before.letters, after.bytes - before.bytes};
    }

    const std::size_t size_;
    World world_;
    Cluster cluster_{world_};
};

void print(const std::map<std::size_t, Figures>& all) {
    const auto row = [&](std::string_view title, const auto& cell) {
        std::cout << "| " << title;
        for (const auto& [size, figures] : all) {
            std::cout << " | " << cell(size, figures);
        }
        std::cout << " |\n";
    };
    row("Members", [](std::size_t size, const Figures&) { return size; });
    for (const auto& each : {std::pair{"Forming the cluster", &Figures::forming},
                             {"One first open", &Figures::first_open},
                             {"Changing a queue that one member uses", &Figures::change},
                             {"Changing a queue that all use", &Figures::popular_change}}) {
        row(fmt::format("{}: letters, kB", each.first), [&](std::size_t, const Figures& figures) {
            const Cost& cost = figures.*each.second;
            return fmt::format("{}, {:.1f}", cost.letters, static_cast<double>(cost.bytes) / 1000);
        });
    }
    for (const auto& each : {std::pair{"A full repository", &Figures::full_repository},
                             {"A partial repository", &Figures::partial_repository},
                             {"The full one's queue manager", &Figures::full_process},
                             {"The partial one's queue manager", &Figures::partial_process}}) {
        row(fmt::format("{}: kB of heap", each.first),
            [&](std::size_t, const Figures& figures) { return figures.*each.second / 1000; });
    }
}

TEST(Growth, NoCostGrowsFasterThanTheClusterAndAPartialRepositoryPaysNoMore) {
#ifdef QUOIN_SANITIZED
    GTEST_SKIP() << "a sanitizer has its own allocator";
#endif
    std::map<std::size_t, Figures> all;
    for (const std::size_t size : {10, 25, 50, 100}) {
        all[size] = Measurement{size}.take();
    }
    print(all);
    const Figures& small = all.at(10);
    const Figures& large = all.at(100);
    const auto expect_growth = [](const Cost& from, const Cost& to, std::int64_t most) {
        EXPECT_GT(from.letters, 0);
        EXPECT_LE(to.letters, from.letters * most);
        EXPECT_LE(to.bytes, from.bytes * most);
    };
    // Two of the ten are full repositories, which cost less to tell.
    expect_growth(small.forming, large.forming, 13);
    expect_growth(small.popular_change, large.popular_change, 13);
    expect_growth(small.first_open, large.first_open, 2);
    expect_growth(small.change, large.change, 2);
    EXPECT_GT(small.partial_repository, 0);
    EXPECT_LE(large.full_repository, small.full_repository * 13);
    EXPECT_LE(large.partial_repository, small.partial_repository * 5 / 4);
}

}  // namespace
}  // namespace quoin::simulation
