#include "engine/clustering/enquiries.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"

namespace quoin::engine {
namespace {

using cluster::Repository;

/// The CLUSSDR channels that are defined here for its cluster.
std::vector<const ClusterLane*> senders_for(const Core& core, const Repository& repository) {
    std::vector<const ClusterLane*> found;
    for (const auto& [channel, lane] : core.clusters->lanes.all()) {
        if (std::ranges::count(lane.defined_for, repository.state().cluster) > 0) {
            found.push_back(&lane);
        }
    }
    return found;
}

std::string state_of_lane(const ClusterLane& lane) {
    if (lane.health() == cluster::Health::ready) {
        return fmt::format(
            "channel {} has brought no answer, and the log {} may say why", lane.channel.view(),
            lane.partner.empty() ? "here" : "at " + std::string{lane.partner.view()});
    }
    return fmt::format("channel {0} is {1}: see DISPLAY CHSTATUS('{0}') LASTERR",
                       lane.channel.view(),
                       lane.health() == cluster::Health::retrying ? "retrying" : "stopped");
}

}  // namespace

void Enquiries::ask(const cluster::Name& name) {
    for (auto& [cluster, repository] : core_.clusters->repositories.all()) {
        repository.ask(name);
        if (!repository.state().writes.empty()) {
            core_.clusters->stir();
        }
    }
}

bool Enquiries::lacks(const Repository& repository, const cluster::Name& name) const {
    return repository.standing().is_member && !repository.is_settled(name) &&
           (repository.has_upstream() || !senders_for(core_, repository).empty());
}

bool Enquiries::may_be_answered(const Repository& repository) const {
    return repository.has_upstream() ||
           std::ranges::any_of(senders_for(core_, repository),
                               [](const ClusterLane* lane) { return lane->partner.empty(); });
}

bool Enquiries::is_settled(const cluster::Name& name) const {
    return std::ranges::none_of(core_.clusters->repositories.all(),
                                [&](const auto& each) { return lacks(each.second, name); });
}

bool Enquiries::is_worth_waiting(const cluster::Name& name, bool is_needed) const {
    const auto is_recent = [&](const Repository& repository) {
        const cluster::Question* question = repository.state().questions.find(name);
        return question != nullptr && core_.runtime.wall_time() - question->asked < patience;
    };
    return core_.clusters->lanes.is_driven() && !core_.is_quiescing &&
           std::ranges::any_of(core_.clusters->repositories.all(), [&](const auto& each) {
               const Repository& repository = each.second;
               return lacks(repository, name) && may_be_answered(repository) &&
                      (is_needed || is_recent(repository));
           });
}

std::string Enquiries::state_of_sources(const Repository& repository) const {
    Lanes& lanes = core_.clusters->lanes;
    std::vector<const ClusterLane*> sources = senders_for(core_, repository);
    for (const auto& [name, correspondent] : repository.state().correspondents) {
        const ClusterLane* lane =
            correspondent.is_upstream ? lanes.best_to(name, repository.state().cluster) : nullptr;
        if (lane != nullptr && std::ranges::count(sources, lane) == 0) {
            sources.push_back(lane);
        }
    }
    std::string text;
    for (const ClusterLane* lane : sources) {
        const std::string fault = lanes.fault_of(*lane, repository.state().cluster);
        text += fault.empty() ? "; " + state_of_lane(*lane)
                              : fmt::format("; channel {} has {}", lane->channel.view(), fault);
    }
    return text;
}

std::string Enquiries::explain(const cluster::Name& name) const {
    for (const auto& [cluster, repository] : core_.clusters->repositories.all()) {
        if (lacks(repository, name)) {
            return fmt::format("no full repository of cluster {} has said what it knows of {}{}",
                               cluster.view(), name.view(), state_of_sources(repository));
        }
    }
    return {};
}

void Enquiries::wait(std::vector<cluster::Name> names, Job job) {
    const auto place = waiting_.insert(waiting_.end(), {std::move(names), std::move(job), {}});
    place->timer = core_.runtime.at(core_.runtime.steady_time() + patience, [this, place] {
        Job due = std::move(place->job);
        waiting_.erase(place);
        due();
    });
    // This is for the channels that have yet to reach anyone.
    core_.clusters->lanes.hasten({});
    for (const auto& [cluster, repository] : core_.clusters->repositories.all()) {
        for (const auto& [name, correspondent] : repository.state().correspondents) {
            if (correspondent.is_upstream) {
                core_.clusters->lanes.hasten(name);
            }
        }
    }
}

void Enquiries::review_answers() {
    Clusters& clusters = *core_.clusters;
    const WallTime now = core_.runtime.wall_time();
    std::optional<WallTime> oldest;
    for (auto& [name, repository] : clusters.repositories.all()) {
        const auto can_be_reached = [&, cluster = name](const QueueManagerName& upstream) {
            const ClusterLane* lane = clusters.lanes.best_to(upstream, cluster);
            return lane != nullptr && lane->health() == cluster::Health::ready;
        };
        if (repository.stop_awaiting(time_for_second_opinion, can_be_reached)) {
            clusters.reallocation.reconsider_held();
        }
        if (const std::optional<WallTime> since = repository.awaiting_since()) {
            oldest = std::min(*since, oldest.value_or(now));
        }
    }
    // A wait that begins later ends later, so one timer serves them all.
    if (oldest && !std::exchange(is_review_arranged_, true)) {
        const WallTime::duration left = *oldest + time_for_second_opinion - now;
        core_.runtime.at(core_.runtime.steady_time() + left, [this] {
            is_review_arranged_ = false;
            core_.clusters->stir();
        });
    }
}

void Enquiries::release() {
    std::list<Waiting> due;
    for (auto next = waiting_.begin(); next != waiting_.end();) {
        const auto each = next++;
        if (std::ranges::none_of(each->names,
                                 [&](const auto& name) { return is_worth_waiting(name, true); })) {
            core_.runtime.cancel(each->timer);
            due.splice(due.end(), waiting_, each);
        }
    }
    for (Waiting& each : due) {
        each.job();
    }
}

}  // namespace quoin::engine
