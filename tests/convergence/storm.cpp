#include "tests/convergence/storm.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/clustering/console.hpp"
#include "engine/transit/ledger.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;

/// The members for which messages wait on a transmission queue, by their channels' names.
std::set<std::string> awaited_from(const Node& node, std::string_view queue) {
    Application& application = node.application();
    const auto opened = application.open(queue, MQOO_BROWSE);
    must(opened);
    std::set<std::string> members;
    while (const auto got = application.get(
               opened->handle, {.options = {MQGMO_BROWSE_NEXT}, .buffer_length = 1 << 20})) {
        const std::string_view channel = unpadded(text_of(got->descriptor.correlation_id.bytes));
        members.emplace(channel.substr(channel.find('.') + 1));
    }
    must(application.close(opened->handle));
    return members;
}

}  // namespace

ClusterStorm::ClusterStorm(std::uint64_t seed, std::size_t size, Tally& tally)
    : world(seed), tally_(tally), repository_count_(random_.one_of<std::size_t>({2, 2, 3})) {
    world.network.medium.delay = std::chrono::milliseconds{random_.one_of({0, 1, 5, 200})};
    world.network.medium.window = random_.one_of({700, 20'000, 1 << 20});
    for (std::size_t index = 0; index < size; ++index) {
        const bool is_full = index < repository_count_;
        Node& node = world.add(fmt::format("{}{}", is_full ? 'F' : 'M', index));
        residents_.push_back({.node = node, .is_full = is_full});
        node.rig().disk.on_step = [this, &node] {
            if (is_stepping_ && &node == doomed_ && random_.one_in(5)) {
                throw Crash{};
            }
        };
    }
    for (Resident& resident : residents_) {
        enrol(resident);
        define_queue(resident);
        define_queue(resident);
    }
    // Otherwise the faults strike a cluster that is still forming.
    if (!random_.one_in(3)) {
        world.run_for(10s);
    }
}

Resident& ClusterStorm::anyone() {
    // In a large cluster, an even chance would leave the full repositories in peace.
    return residents_[random_.below(random_.one_in(8) ? repository_count_ : residents_.size())];
}

void ClusterStorm::rage(std::size_t rounds) {
    const std::uint64_t calm = random_.one_of({8, 20, 60});
    for (std::size_t round = 0; round < rounds; ++round) {
        if (random_.one_in(calm)) {
            disturb();
        } else if (random_.one_in(8)) {
            repair();
        } else if (Resident& resident = anyone(); resident.node.is_ready()) {
            const std::uint64_t act = random_.below(8);
            act < 3 ? administer(resident) : act < 7 ? produce(resident) : consume(resident);
        }
        advance(random_.between(1, random_.one_of({10, 100, 600})));
    }
}

void ClusterStorm::advance(std::uint64_t steps) {
    is_stepping_ = true;
    try {
        for (int skips = 0; steps > 0 && skips < 4; --steps) {
            if (!world.step()) {
                const std::chrono::milliseconds leap{random_.one_of({2, 300, 4000})};
                world.skip_ahead(world.now() + leap);
                ++skips;
            }
        }
    } catch (const Crash&) {
        is_stepping_ = false;
        ++tally_["crashes within a write"];
        crash(*std::exchange(doomed_, nullptr));
    }
    is_stepping_ = false;
}

void ClusterStorm::disturb() {
    Node& node = anyone().node;
    const std::string& other = anyone().node.host;
    switch (random_.below(10)) {
        case 0:
            ++tally_["cuts"];
            return world.network.cut(node.host, {});
        case 1:
            return world.network.strand(node.host, other);
        case 2:
            return node.stall_disk(true);
        case 3:
            ++tally_["full disks"];
            parcels_.note_full_disk(node);
            return node.fill_disk();
        case 4:
        case 5:
            return partition();
        case 6:
        case 7:
            doomed_ = &node;
            return;
        default:
            return crash(node);
    }
}

void ClusterStorm::crash(Node& node) {
    const bool cuts_power = random_.one_in(2);
    ++tally_[cuts_power ? "power cuts" : "crashes"];
    cuts_power ? node.cut_power() : node.kill();
    producers_.erase(node.host);
    if (random_.one_in(2)) {
        node.start();
    }
}

void ClusterStorm::partition() {
    const std::uint64_t share = random_.one_of({10, 50});
    std::set<std::string> hosts{anyone().node.host};
    for (const Node& node : world.nodes) {
        if (random_.percent(share)) {
            hosts.insert(node.host);
        }
    }
    ++tally_["partitions"];
    world.network.partition(std::move(hosts), random_.one_in(2));
}

void ClusterStorm::repair() {
    for (Node& node : world.nodes) {
        if (random_.one_in(5)) {
            restore(node);
        }
    }
    if (random_.one_in(4)) {
        world.network.heal();
    }
}

void ClusterStorm::restore(Node& node) {
    node.stall_disk(false);
    if (!node.is_up()) {
        node.start();
    }
    node.free_disk();
}

void ClusterStorm::end_faults() {
    doomed_ = nullptr;
    for (Node& node : world.nodes) {
        restore(node);
    }
    world.network.heal();
    producers_.clear();
}

void ClusterStorm::check() {
    // An old queue manager is superseded only once its successor is heard of.
    for (Resident& resident : residents_) {
        const QueueManagerName name{resident.node.host};
        if (!resident.is_joined && std::ranges::count(superseded_, name, &cluster::Member::name)) {
            await_absence_of([&] { return join(resident) ? "" : "a member cannot join again"; });
        }
    }
    const auto find_any_discord = [this] { return find_discord(residents_); };
    await_absence_of(find_any_discord);
    allow_puts();
    await_absence_of([this] { return find_stranded(); });

    // What is bound to a member that has left may wait for it to return.
    for (Resident& resident : residents_) {
        if (!resident.is_joined) {
            await_absence_of([&] { return join(resident) ? "" : "a member cannot join again"; });
        }
    }
    await_absence_of(find_any_discord);
    expel_the_superseded();
    await_absence_of([this] {
        for (Resident& resident : residents_) {
            consume(resident);
        }
        const std::string missing = parcels_.find_missing();
        return missing.empty() ? find_stranded() : missing;
    });

    // It must stay so, through a sweep of every repository.
    world.run_for(61min);
    for (Resident& resident : residents_) {
        consume(resident);
    }
    await_absence_of(find_any_discord);
    for (const Node& node : world.nodes) {
        tally_["letters since their writers last started"] +=
            node.queue_manager().clusters().traffic().letters_sent;
    }
    tally_["calls between members"] += world.network.calls.size();
    tally_["messages delivered"] += parcels_.delivered;
    tally_["messages dead-lettered"] += parcels_.dead_lettered;
    ++tally_[" storms"];
}

void ClusterStorm::await_absence_of(const std::function<std::string()>& find_fault) {
    const SteadyTime limit = world.now() + 3h;
    for (std::chrono::seconds pause{1};; pause *= 2) {
        world.settle();
        const std::string fault = find_fault();
        if (fault.empty()) {
            return;
        }
        if (world.now() > limit) {
            throw BrokenPromise{fault};
        }
        world.run_for(pause);
        resolve_lost_doubts();
    }
}

/// A queue manager that has been made again cannot say what the old one received, and a sender
/// never guesses. No other doubt may need an administrator.
void ClusterStorm::resolve_lost_doubts() {
    for (const cluster::Member& old : superseded_) {
        const ChannelName channel{fmt::format("{}.{}", cluster_.name, old.name.view())};
        for (const Node& node : world.nodes) {
            if (!node.saved_sender(channel.view()).doubt) {
                continue;
            }
            const std::optional<mover::Trouble> error = node.status(channel.view()).last_error;
            if (error && error->text.find("knows neither") != std::string::npos) {
                static_cast<void>(node.channels().stop(channel, {.is_forced = true}));
                world.settle();
                static_cast<void>(node.channels().resolve(channel, false));
                static_cast<void>(node.channels().start(channel));
                ++tally_["doubts resolved by command"];
            }
        }
    }
}

std::string ClusterStorm::find_stranded() {
    std::set<std::string> departed;
    for (const Resident& resident : residents_) {
        if (!resident.is_joined) {
            departed.insert(resident.node.host);
        }
    }
    for (const Node& node : world.nodes) {
        if (departed.contains(node.host)) {
            continue;
        }
        for (const engine::SavedChannel& saved : node.queue_manager().ledger().all()) {
            if (saved.doubt && !departed.contains(std::string{saved.partner.view()})) {
                return fmt::format("{} keeps a message for '{}' in doubt", node.host,
                                   saved.partner.view());
            }
        }
        for (const objects::Definition& queue : node.queue_manager().describe_all(
                 objects::Family::queue, "SYSTEM.CLUSTER.TRANSMIT.")) {
            if (queue.kind() != objects::Kind::local_queue || node.depth(queue.name()) == 0) {
                continue;
            }
            for (const std::string& member : awaited_from(node, queue.name())) {
                if (!departed.contains(member)) {
                    return fmt::format("{} keeps a message for '{}' on {}", node.host, member,
                                       queue.name());
                }
            }
        }
    }
    return {};
}

void ClusterStorm::expel_the_superseded() {
    if (superseded_.empty() || random_.one_in(2)) {
        return;
    }
    const Node& repository = residents_[random_.below(repository_count_)].node;
    std::set<cluster::MemberId> expelled;
    for (const cluster::Member& member : superseded_) {
        // It is refused if the repository never heard of that one.
        if (repository.queue_manager().clusters().expel(cluster::ClusterName{cluster_.name},
                                                        {.id = member.id}, true)) {
            expelled.insert(member.id);
            ++tally_["members expelled"];
        }
    }
    await_absence_of([&]() -> std::string {
        for (const Node& node : world.nodes) {
            for (const auto& held :
                 node.queue_manager().clusters().records(cluster::Subject::channel)) {
                if (const cluster::MemberId& id = held.record.key.owner.id; expelled.contains(id)) {
                    return fmt::format("{} still knows the expelled {}", node.host, id.view());
                }
            }
        }
        return {};
    });
}

}  // namespace quoin::simulation
