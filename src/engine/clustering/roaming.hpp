// What opening a queue has to do with clusters.
#pragma once

#include <string>
#include <vector>

#include "cluster/letter.hpp"
#include "engine/handle.hpp"
#include "engine/transit/routes.hpp"

namespace quoin::engine {

/// Only a local queue can be read or altered.
constexpr bool may_roam(OpenOptions options) {
    return !options.has(input_options | MQOO_BROWSE | MQOO_SET);
}

/// Null unless the way may roam, and a cluster has the queue or has yet to say.
QueueReference find_stand_in(const Core& core, const QueueName& name, Way& way);

/// What to add to the refusal of a queue that is not here. It may be nothing.
std::string remark_on_clusters(const Core& core, const QueueName& name, const Way& way);

/// The names about which an application's open should first hear from the repositories.
std::vector<cluster::Name> names_to_wait_for(const Core& core, const ObjectReference& object,
                                             OpenOptions options);

/// The DEFBIND that applies. `named` is the first definition on the way.
std::int32_t default_binding(const Core& core, const Queue& named, const Destination& sought);

/// Whose puts a handle is for.
enum class Putter : bool { application, queue_manager };

/// Gives the handle its course, if a cluster has a say in where its puts go.
Outcome<void> set_course(const Core& core, Handle& handle, const Way& way, Putter putter);

/// Where its last put went, or its next will, as far as that has been decided.
ResolvedName resolved_in_cluster(const Core& core, const Course& course, bool wants_local_queue);

}  // namespace quoin::engine
