// Starts and stops listeners, services, channels and connections. Engine thread only.
#pragma once

#include "admin/execute.hpp"
#include "base/callback.hpp"

namespace quoin::admin {

Attempt<Shown> carry_out(const Context& context, const Control& control);

/// Call it straight after `carry_out` has succeeded. A service's program is started on another
/// thread, and `done` hears how that went. For anything else it runs at once.
void when_carried_out(const Context& context, const Control& control, Callback<Attempt<void>> done);

/// Refuses if the subject is a listener or service that is running, and so cannot be deleted.
Attempt<void> check_not_running(const Context& context, const Subject& subject);

}  // namespace quoin::admin
