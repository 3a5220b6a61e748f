// Where a command runs, and for whom. Engine thread only.
#pragma once

namespace quoin::engine {
class QueueManager;
}

namespace quoin::security {
struct Identity;
}

namespace quoin::admin {

class Host;

struct Context {
    engine::QueueManager& queue_manager;
    /// The running process. Null while there is none, as in crtmqm.
    Host* host = nullptr;
    /// Null for the queue manager's own scripts, which may do anything.
    const security::Identity* requester = nullptr;
};

}  // namespace quoin::admin
