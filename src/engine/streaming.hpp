// STREAMQ: a second queue, or a topic, that gets a copy of each message that is put to a queue.
#pragma once

#include "engine/staging.hpp"

namespace quoin::engine {

/// Refuses a STREAMQ that IBM MQ does not allow, as far as the one definition shows that. The rest
/// depends on the order of definitions, and so is left to the put. `old` may be null.
Outcome<void> check_streaming(const objects::Definition& queue, const objects::Definition* old);

/// Holds places for the copy. After a refusal the caller gives up any that it did get.
Outcome<void> add_streamed_copy(Staging& staging, const Queue& source,
                                message::Descriptor descriptor, const Body& body);

/// What a copy's failure means for its original: a refusal under MUSTDUP, or else a line in the
/// log.
Outcome<void> settle_missed_copy(const Core& core, Queue& source, const Refusal& cause);

/// For a copy that would have to be streamed again.
tl::unexpected<Refusal> refuse_chain(const Queue& queue);

}  // namespace quoin::engine
