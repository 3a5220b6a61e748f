#include "engine/clustering/console.hpp"

#include <set>

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/clustering/roaming.hpp"
#include "engine/resolution.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using cluster::ClusterName;
using cluster::Member;
using cluster::Repository;

const Repositories::All& current_repositories(const Core& core) {
    core.clusters->declarations.bring_up_to_date();
    return core.clusters->repositories.all();
}

/// Runs `change` on the repository of a cluster that it is in or has left, and saves what it did.
Outcome<void> change_repository(const Core& core, const ClusterName& cluster, auto change) {
    Clusters& clusters = *core.clusters;
    clusters.declarations.bring_up_to_date();
    const auto found = clusters.repositories.all().find(cluster);
    if (found == clusters.repositories.all().end()) {
        return refuse(Reason::unknown_object_name,
                      fmt::format("{} is no member of cluster {}, since it has no CLUSRCVR there",
                                  core.name.view(), cluster.view()));
    }
    return change(found->second).map([&] {
        clusters.save();
        clusters.lanes.note_change();
        clusters.stir();
    });
}

Outcome<Member> find_member(const Repository& repository, const Member& sought) {
    const std::string_view given = sought.name.empty() ? sought.id.view() : sought.name.view();
    std::set<Member> found;
    for (const auto& [key, entry] : repository.table().all()) {
        if (!entry.record.is_withdrawn &&
            (sought.name.empty() ? key.owner.id == sought.id : key.owner.name == sought.name)) {
            found.insert(key.owner);
        }
    }
    if (found.empty()) {
        return refuse(
            Reason::unknown_remote_q_mgr,
            fmt::format("cluster {} has no member {}", repository.state().cluster.view(), given));
    }
    if (found.size() > 1) {
        return refuse(Reason::object_in_use,
                      fmt::format("{} members are called {}; give the QMID of one, which DISPLAY "
                                  "CLUSQMGR(*) QMID shows",
                                  found.size(), given));
    }
    if (*found.begin() == repository.self()) {
        return refuse(Reason::object_in_use,
                      "a queue manager cannot remove itself; to leave, blank the CLUSTER of its "
                      "CLUSRCVR");
    }
    return *found.begin();
}

RouteExplanation trace_route(const Core& core, const Destination& destination) {
    RouteExplanation route{.destination = destination};
    Way way{.may_roam = true};
    const Outcome<QueueReference> end = find_end(core, destination, way);
    for (const QueueReference& queue : way.passed) {
        if (!queue->is_stand_in) {
            route.passed.emplace_back(queue->name());
        }
    }
    if (!end) {
        route.refusal = end.error();
        return route;
    }
    route.queue = QueueName{(*end)->name()};
    route.destination = way.sought.value_or(way.remote.value_or(Destination{route.queue, {}}));
    if (!way.sought) {
        return route;
    }
    route.binding = default_binding(core, way.first ? *way.first : **end, *way.sought);
    auto [candidates, outcome] = core.clusters->router.rehearse(*way.sought);
    for (const cluster::Candidate& each : candidates) {
        if (each.removed_by == cluster::Step::none && !each.is_local) {
            route.queue = core.clusters->lanes.find(each.channel)->queue;
        }
    }
    route.candidates = std::move(candidates);
    route.refusal = outcome ? std::nullopt : std::optional{outcome.error()};
    return route;
}

}  // namespace

std::vector<KnownRecord> ClusterConsole::records(cluster::Subject subject,
                                                 std::string_view prefix) const {
    std::vector<KnownRecord> found;
    for (const auto& [cluster, repository] : current_repositories(core_)) {
        // What it remembers of a cluster that it has left is no longer kept current.
        if (!repository.standing().is_member) {
            continue;
        }
        for (const cluster::Entry* entry : repository.table().starting_with(subject, prefix)) {
            const Member& owner = entry->record.key.owner;
            found.push_back({cluster, entry->record, entry->updated, owner == repository.self(),
                             repository.is_superseded(owner)});
        }
    }
    return found;
}

std::vector<ClusterSummary> ClusterConsole::summaries() const {
    std::vector<ClusterSummary> found;
    for (const auto& [cluster, repository] : current_repositories(core_)) {
        const cluster::State& state = repository.state();
        ClusterSummary summary{.name = cluster,
                               .is_member = state.standing.is_member,
                               .is_full = state.standing.is_full,
                               .is_suspended = state.standing.is_suspended,
                               .is_suspended_by_force = state.standing.is_forced,
                               .record_count = state.table.all().size(),
                               .question_count = state.questions.size()};
        for (const auto& [name, correspondent] : state.correspondents) {
            summary.interest_count += correspondent.interests.size();
            if (correspondent.is_upstream) {
                summary.repositories.push_back(name);
            }
        }
        found.push_back(std::move(summary));
    }
    return found;
}

ClusterTraffic ClusterConsole::traffic() const {
    return core_.clusters->post.traffic();
}

std::vector<ClusterName> ClusterConsole::clusters_of(const objects::Definition& definition) const {
    return core_.clusters->repositories.clusters_of(definition);
}

void ClusterConsole::explain_route(const Destination& destination,
                                   Callback<RouteExplanation> done) {
    Enquiries& enquiries = core_.clusters->enquiries;
    core_.clusters->declarations.bring_up_to_date();
    Job explain = [&core = core_, destination, done = std::move(done)]() mutable {
        done(trace_route(core, destination));
    };
    // It shows the other instances even of a local queue, for which an open would not wait.
    Way way{.may_roam = true};
    if (find_end(core_, destination, way) && way.sought) {
        const cluster::Name name{name_in(*way.sought)};
        if (core_.clusters->router.should_wait(*way.sought) ||
            enquiries.is_worth_waiting(name, false)) {
            enquiries.wait({name}, std::move(explain));
            return;
        }
    }
    explain();
}

void ClusterConsole::refresh_proxies() {
    core_.topics->cluster.interests.reissue();
}

Outcome<void> ClusterConsole::suspend(const ClusterName& cluster, bool is_suspended,
                                      bool is_forced) {
    return change_repository(core_, cluster, [&](Repository& repository) {
        repository.set_suspended(is_suspended, is_forced);
        return Outcome<void>{};
    });
}

Outcome<void> ClusterConsole::refresh(const ClusterName& cluster, bool forgets_repositories) {
    return change_repository(core_, cluster, [&](Repository& repository) -> Outcome<void> {
        if (forgets_repositories && repository.standing().is_full) {
            return refuse(
                Reason::object_type_error,
                fmt::format("REPOS(YES) is not for a full repository of cluster {}; first "
                            "make it a partial one, with ALTER QMGR REPOS(' ')",
                            cluster.view()));
        }
        repository.refresh(forgets_repositories);
        return {};
    });
}

Outcome<void> ClusterConsole::expel(const ClusterName& cluster, const Member& member,
                                    bool removes_queues) {
    return change_repository(core_, cluster, [&](Repository& repository) -> Outcome<void> {
        if (!repository.standing().is_full) {
            return refuse(Reason::object_type_error,
                          fmt::format("only a full repository of cluster {} can remove a member",
                                      cluster.view()));
        }
        return find_member(repository, member).map([&](const Member& found) {
            repository.expel(found, removes_queues);
            core_.diagnostics.warning(fmt::format("RESET CLUSTER has removed {} from cluster {}",
                                                  found.id.view(), cluster.view()));
        });
    });
}

}  // namespace quoin::engine
