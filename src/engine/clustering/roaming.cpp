#include "engine/clustering/roaming.hpp"

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/resolution.hpp"

namespace quoin::engine {
namespace {

Binding binding_of(const Core& core, const Handle& handle, const Destination& sought) {
    const OpenOptions options = handle.options();
    if (options.has(MQOO_BIND_ON_OPEN)) {
        return Binding::on_open;
    }
    if (options.has(MQOO_BIND_NOT_FIXED | MQOO_BIND_ON_GROUP)) {
        return options.has(MQOO_BIND_ON_GROUP) ? Binding::on_group : Binding::not_fixed;
    }
    switch (default_binding(core, *handle.named(), sought)) {
        case MQBND_BIND_NOT_FIXED:
            return Binding::not_fixed;
        case MQBND_BIND_ON_GROUP:
            return Binding::on_group;
        default:
            return Binding::on_open;
    }
}

}  // namespace

QueueReference find_stand_in(const Core& core, const QueueName& name, Way& way) {
    Router& router = core.clusters->router;
    const Destination sought{name, {}};
    if (!way.may_roam || way.is_addressed_here || !router.may_have(sought)) {
        return nullptr;
    }
    way.sought = sought;
    return router.stand_in_for(sought);
}

std::string remark_on_clusters(const Core& core, const QueueName& name, const Way& way) {
    const Repositories& repositories = core.clusters->repositories;
    for (const auto& [cluster, repository] : repositories.all()) {
        if (way.may_roam && !repository.standing().is_member &&
            !repository.standing().introductions.empty()) {
            return fmt::format(
                ". This queue manager has a CLUSSDR for cluster {}, but is no member "
                "until it has a CLUSRCVR too",
                cluster.view());
        }
        const auto instances = repository.table().named(cluster::Subject::queue, name.view());
        if (repository.standing().is_member && !instances.empty() &&
            (!way.may_roam || way.is_addressed_here)) {
            return fmt::format(". {} has one in cluster {}, but {}",
                               instances.front()->record.key.owner.name.view(), cluster.view(),
                               way.may_roam ? "this queue manager was named, and not left blank"
                                            : "gets are only ever local");
        }
    }
    return way.may_roam && !way.is_addressed_here && repositories.has_joined_any()
               ? ". Nor does any other member share one with CLUSTER(name)"
               : "";
}

std::vector<cluster::Name> names_to_wait_for(const Core& core, const ObjectReference& object,
                                             OpenOptions options) {
    std::vector<cluster::Name> names;
    if (object.type != MQOT_Q || !may_roam(options) ||
        !core.clusters->repositories.has_joined_any()) {
        return names;
    }
    const auto consider = [&](const Destination& destination) {
        Way way{.may_roam = true};
        // Without output, an open looks no further than the first definition.
        if ((options.has(MQOO_OUTPUT) || !core.directory.find_queue(destination.name.view())) &&
            find_end(core, destination, way) && way.sought &&
            core.clusters->router.should_wait(*way.sought)) {
            names.emplace_back(name_in(*way.sought));
        }
    };
    if (object.destinations.empty()) {
        consider({object.name, object.queue_manager});
    }
    std::ranges::for_each(object.destinations, consider);
    return names;
}

std::int32_t default_binding(const Core& core, const Queue& named, const Destination& sought) {
    return named.serves_cluster
               ? core.clusters->router.stand_in_for(sought)->definition.integer(MQIA_DEF_BIND)
               : named.definition.integer(MQIA_DEF_BIND);
}

Outcome<void> set_course(const Core& core, Handle& handle, const Way& way, Putter putter) {
    if (!way.sought) {
        return {};
    }
    const bool puts = handle.options().has(MQOO_OUTPUT);
    const bool is_own = putter == Putter::queue_manager;
    Course course{.sought = *way.sought,
                  .binding = puts ? binding_of(core, handle, *way.sought) : Binding::not_fixed,
                  .is_own = is_own,
                  .may_wait = is_own};
    if (!is_own) {
        if (Outcome<void> prepared = core.clusters->router.prepare(course); !prepared) {
            return prepared;
        }
    }
    // One that is bound to the local instance is like any other local queue's.
    if (puts && course.member != core.name) {
        handle.course = std::make_shared<Course>(course);
    }
    return {};
}

ResolvedName resolved_in_cluster(const Core& core, const Course& course, bool wants_local_queue) {
    if (wants_local_queue && course.member != core.name) {
        const ClusterLane* lane = core.clusters->lanes.find(course.channel);
        return {lane != nullptr ? lane->queue : QueueName{shared_transmission_queue}, core.name};
    }
    const Destination& sought = course.sought;
    return {sought.name, sought.queue_manager.empty() ? course.member : sought.queue_manager};
}

}  // namespace quoin::engine
