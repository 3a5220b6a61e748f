// MQCLOSE, and what it does to dynamic queues. After either of these, the caller runs the wakeups.
#pragma once

#include <memory>

#include "engine/connection_state.hpp"

namespace quoin::engine {

/// If it is refused, the handle stays open.
Outcome<Closed> close_handle(ConnectionState& connection, HandleId id, CloseOptions options);

/// A close with no options, which cannot fail.
void release_handle(Core& core, std::unique_ptr<Handle> handle);

}  // namespace quoin::engine
