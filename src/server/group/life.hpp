// Runs a process as one replica of a group: one life after another, each with an event loop of its
// own, and with a queue manager while it leads. replica/replica.hpp says what ends a life.
#pragma once

#include "server/claim.hpp"

namespace quoin::server::group {

/// Returns when the process has been told to stop, or with the reason why it cannot go on.
Result<Ending> run_replica(server::Launch& launch, Claim& claim, Diagnostics& log);

}  // namespace quoin::server::group
