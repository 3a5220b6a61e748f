// Every way to every instance of a name, gathered from the repositories for the workload algorithm.
#pragma once

#include <vector>

#include "cluster/table.hpp"
#include "cluster/workload.hpp"
#include "engine/requests.hpp"

namespace quoin::engine {

struct Core;
struct ClusterLane;

/// Valid until a record of the name changes, or the lanes do.
struct Prospects {
    struct Source {
        /// Null for the local instance, and for one that no channel leads to.
        ClusterLane* lane = nullptr;
        /// Null if it is a member that is sought, and not a queue or an alias.
        const cluster::Record* queue = nullptr;
    };

    std::vector<cluster::Candidate> candidates;
    /// One for each candidate.
    std::vector<Source> sources;
    /// Set once the repositories are known to have answered.
    bool is_settled = false;

    /// `own_usage` counts the choices of the local instance.
    static Prospects of(Core& core, const Destination& sought, cluster::Usage& own_usage);

    /// Whether any belongs to a queue manager that has not been superseded.
    [[nodiscard]] bool has_any() const;
    [[nodiscard]] bool has_local() const;
    [[nodiscard]] const Source& source_of(const cluster::Candidate& candidate) const;

    /// Reads the health of each lane.
    void look_at_lanes();

    /// Its way by this channel, or else the best that it has. Null if it has none.
    [[nodiscard]] const cluster::Candidate* at(const QueueManagerName& member,
                                               const ChannelName& channel) const;
};

}  // namespace quoin::engine
