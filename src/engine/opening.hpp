// MQOPEN: from a name to a handle.
#pragma once

#include <memory>

#include "engine/connection_state.hpp"

namespace quoin::engine {

/// An MQPUT1 would lose the only handle on a queue made from a model.
enum class Models : bool { refused, make_a_queue };

Outcome<void> check_handle_limit(const ConnectionState& connection, std::size_t wanted = 1);

/// Makes a handle without adding it to the connection's table.
Outcome<std::unique_ptr<Handle>> make_handle(ConnectionState& connection,
                                             const ObjectReference& object, OpenOptions options,
                                             Models models);

/// What a blank name for the queue manager means: this one, or any that has the queue.
enum class Reach : bool { here, cluster };

/// For a message that the queue manager itself sends. The handle leads to a local queue, which may
/// be a transmission queue. It never waits: a message for a name that the repositories have yet to
/// answer for does so instead.
Outcome<std::unique_ptr<Handle>> open_for_own_put(Core& core, const QueueName& queue,
                                                  const QueueManagerName& queue_manager,
                                                  Reach reach = Reach::here);

/// The same with the wider reach, and the name may also be an alias for a topic.
Outcome<std::unique_ptr<Handle>> open_for_own_put_or_publication(
    Core& core, const QueueName& queue, const QueueManagerName& queue_manager = {});

Outcome<Opened> open_object(ConnectionState& connection, const ObjectReference& object,
                            OpenOptions options);

ResolvedName resolved_name(const Core& core, const Handle& handle, PutOptions options = {});

}  // namespace quoin::engine
