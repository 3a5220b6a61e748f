// NPMCLASS(HIGH): non-persistent messages that outlast a clean stop. Until then they cost no more
// than any others. The stop stores each again as a persistent one, with its descriptor unchanged.
#pragma once

#include "engine/core.hpp"

namespace quoin::engine {

/// It leaves the queues unfit for use. `done` runs when all is durable.
void keep_for_restart(Core& core, Job done);

}  // namespace quoin::engine
