// From a queue's name to the local queue that it leads to, by way of aliases and remote queues.
#pragma once

#include "engine/transit/routes.hpp"

namespace quoin::engine {

/// The queue of any kind that has the name here, or else a stand-in for a cluster's.
Outcome<QueueReference> find_named(const Core& core, const QueueName& queue, Way& way);

/// The local queue that `named` leads to, which may be a transmission queue. Whatever lies between
/// those two joins `way`.
Outcome<QueueReference> find_target(const Core& core, const QueueReference& named, bool reads,
                                    Way& way);

/// Where a put would go, found without opening anything. Every definition on the way joins `way`.
/// A model queue, or an alias for a topic, is the end.
Outcome<QueueReference> find_end(const Core& core, const Destination& destination, Way& way);

/// Fills in a blank ReplyToQMgr. If the ReplyToQ is a remote queue here, both are taken from that.
void resolve_reply_queue(const Core& core, message::Descriptor& descriptor);

}  // namespace quoin::engine
