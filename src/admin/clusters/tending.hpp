// SUSPEND and RESUME QMGR, and REFRESH and RESET CLUSTER. Engine thread only.
#pragma once

#include "admin/execute.hpp"

namespace quoin::admin::clusters {

/// The checks that need no queue manager.
Attempt<void> validate(const TendCluster& command);

Attempt<Shown> tend(const Context& context, const TendCluster& command);

/// Whether it has a CLUSRCVR in some cluster.
bool is_in_a_cluster(const engine::QueueManager& queue_manager);

}  // namespace quoin::admin::clusters
