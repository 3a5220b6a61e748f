// The displays of what is running: queues, channels, connections, listeners and services. Those of
// topics and subscriptions come from the engine, as definitions do. Engine thread only.
#pragma once

#include "admin/execute.hpp"
#include "base/callback.hpp"

namespace quoin::admin::status {

bool is_status(objects::Family family);

/// Has whatever the display needs from the disk read, and then runs `done`, which may be at once.
void prepare(const Context& context, const Display& display, Job done);

/// Each record of a connection is followed by those of its handles, if they were asked for.
Attempt<Shown> display(const Context& context, const Display& display);

}  // namespace quoin::admin::status
