// The displays of what is running: queues, channels, connections, listeners and services. Those of
// topics and subscriptions come from the engine, as definitions do. Engine thread only.
#pragma once

#include "admin/execute.hpp"
#include "base/callback.hpp"

namespace quoin::admin::status {

bool is_status(objects::Family family);

/// `done` runs at once, unless the disk must be read first. Each record of a connection is followed
/// by those of its handles, if they were asked for.
void display(const Context& context, const Display& display, Callback<Attempt<Shown>> done);

}  // namespace quoin::admin::status
