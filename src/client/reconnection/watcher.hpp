// Reconnects a connection that nobody is using, so that its subscriptions and temporary queues are
// back, and its event handler knows, without waiting for the application's next call.
#pragma once

#include <memory>

#include "client/handles.hpp"

namespace quoin::client {

/// Starts a thread, which ends with the connection and takes none of the application's signals.
Outcome<void> start_watching(std::shared_ptr<Connection> connection);

}  // namespace quoin::client
