// From a queue's name to the local queue that it leads to, by way of aliases and of remote queues
// that lead back to this queue manager.
#pragma once

#include <vector>

#include "engine/core.hpp"
#include "engine/requests.hpp"

namespace quoin::engine {

/// The definitions that a name has led through.
using Way = std::vector<QueueReference>;

/// The queue of any kind that has the name. Aliases for the queue manager's name join `way`.
Outcome<QueueReference> find_named(const Core& core, const QueueName& queue,
                                   const QueueManagerName& queue_manager, Way& way);

/// The local queue that `named` leads to. Whatever lies between those two joins `way`.
Outcome<QueueReference> find_target(const Core& core, const QueueReference& named, bool reads,
                                    Way& way);

/// Fills in a blank ReplyToQMgr. If the ReplyToQ is a remote queue here, both are taken from that.
void resolve_reply_queue(const Core& core, message::Descriptor& descriptor);

}  // namespace quoin::engine
