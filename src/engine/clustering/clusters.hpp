// All that a queue manager does as a member of clusters. docs/architecture.md shows how the parts
// fit. Where no cluster has been defined, they store nothing and set no timer.
#pragma once

#include "engine/clustering/declarations.hpp"
#include "engine/clustering/enquiries.hpp"
#include "engine/clustering/lanes.hpp"
#include "engine/clustering/post.hpp"
#include "engine/clustering/reallocation.hpp"
#include "engine/clustering/repositories.hpp"
#include "engine/clustering/router.hpp"

namespace quoin::engine {

struct Clusters {
    explicit Clusters(Core& shared) : core(shared) {}

    Core& core;
    Repositories repositories{core};
    Declarations declarations{core};
    Lanes lanes{core};
    Router router{core};
    Enquiries enquiries{core};
    Post post{core};
    Reallocation reallocation{core};

    /// The topics have loaded.
    Result<void> load();

    /// Has `settle` run soon. Whoever changes a repository calls this, as `declare` does itself.
    void stir();

    /// Brings every part into line with the definitions and the repositories, and saves those.
    void settle();

    /// Only the last of that.
    void save();

    /// A message has become available on a queue that serves a cluster.
    void note_arrival(const Queue& queue, const store::Message& message);

    void note_record(const cluster::ClusterName& cluster, const cluster::Record& record);

private:
    void sweep();

    bool is_stirred_ = false;
    bool is_sweep_arranged_ = false;
};

}  // namespace quoin::engine
