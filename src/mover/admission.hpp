// Whether a queue manager that calls is let in, and whose authority a channel has.
#pragma once

#include <memory>
#include <string>

#include "mover/run.hpp"

namespace quoin::mover {

/// The channel that an offer names, if it is one between queue managers.
Checked<objects::Definition> find_called_channel(const Run& run, const wire::InitialData& offer);

/// Whether that channel suits the caller's, may run now, and has the protection that it asks for.
Checked<void> check_call(const Run& run, const objects::Definition& channel,
                         const wire::InitialData& offer);

// These two may run `done` at once, and never run it for a run that has finished. To drop what they
// return is to give up.

/// Applies the channel authentication records, and ends the run if they refuse it.
[[nodiscard]] std::shared_ptr<void> admit(Run& run, const QueueManagerName& partner,
                                          Callback<security::Identity> done);

/// With no user, a channel has the queue manager's own authority, as on IBM MQ.
[[nodiscard]] std::shared_ptr<void> find_identity(const Run& run, const std::string& user,
                                                  Callback<security::Identity> done);

}  // namespace quoin::mover
