// From a queue manager's name to the transmission queue that leads there.
#pragma once

#include <vector>

#include "engine/core.hpp"

namespace quoin::engine {

/// What resolving a name has found. After a refusal, it is what had been found by then.
struct Way {
    /// Whether a queue that is named without a queue manager may be any member's, in a cluster.
    bool may_roam = false;

    /// The definitions that the name has led through.
    std::vector<QueueReference> passed;
    /// The queue's name where it lives, if that is another queue manager.
    std::optional<Destination> remote;
    /// The one that was sought, whether or not it can serve.
    QueueName transmission_queue;
    /// Whether DEFXMITQ named it.
    bool is_by_default = false;
    /// Whether the last queue manager to be named was this one, so that only its own queue will do.
    bool is_addressed_here = false;
    /// Set if a cluster has the last word. With no queue manager, it is a cluster's queue.
    std::optional<Destination> sought;
    /// Only from `find_end`: the definition from which an open would take its defaults, unless
    /// that is a transmission queue.
    QueueReference first;
};

/// Null if the queue manager is this one, under any of its names. `source` is the remote queue
/// whose definition gave the destination, or null. Aliases for the queue manager's name join `way`.
Outcome<QueueReference> find_route(const Core& core, const Destination& destination,
                                   const Queue* source, Way& way);

/// For a queue that only other members of a cluster have.
Outcome<QueueReference> find_route_to_instances(const Core& core, const QueueName& queue, Way& way);

/// Refuses a change of DEFXMITQ while handles depend on it, unless it is forced, which ends them.
Outcome<void> prepare_default_route(const Core& core, const objects::Definition& next, bool force);

}  // namespace quoin::engine
