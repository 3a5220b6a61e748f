// From a queue's name to the local queue that it leads to, by way of aliases and remote queues.
#pragma once

#include "engine/transit/routes.hpp"

namespace quoin::engine {

/// The queue of any kind that has the name here.
Outcome<QueueReference> find_named(const Core& core, const QueueName& queue);

/// The local queue that `named` leads to, which may be a transmission queue. Whatever lies between
/// those two joins `way`.
Outcome<QueueReference> find_target(const Core& core, const QueueReference& named, bool reads,
                                    Way& way);

/// Fills in a blank ReplyToQMgr. If the ReplyToQ is a remote queue here, both are taken from that.
void resolve_reply_queue(const Core& core, message::Descriptor& descriptor);

}  // namespace quoin::engine
