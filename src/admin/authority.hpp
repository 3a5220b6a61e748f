// Carries out the commands about authority.
#pragma once

#include "admin/execute.hpp"

namespace quoin::admin {

/// Finds the faults that need no queue manager. Pure.
Attempt<void> validate_authority_command(const AuthorityCommand& command);

/// For a command that is valid. `done` runs later if a user's groups must be looked up. Engine
/// thread only.
void carry_out(engine::QueueManager& queue_manager, const AuthorityCommand& command,
               Callback<Attempt<Shown>> done);

}  // namespace quoin::admin
