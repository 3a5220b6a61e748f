// Starts and stops listeners, services, channels and connections. Engine thread only.
#pragma once

#include "admin/execute.hpp"
#include "base/callback.hpp"

namespace quoin::admin {

/// `done` runs at once, unless it must hear how a service's program has started or stopped, or
/// how a ping has turned out.
void carry_out(const Context& context, const Control& control, Callback<Attempt<Shown>> done);

/// Refuses if the subject is a listener, service or message channel that is running, and so cannot
/// be deleted.
Attempt<void> check_not_running(const Context& context, const Subject& subject);

}  // namespace quoin::admin
