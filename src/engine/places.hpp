// Whether a queue has places for messages that are about to be staged.
#pragma once

#include <cstddef>

#include "engine/core.hpp"

namespace quoin::engine {

/// Whether `count` more messages stay within its MAXDEPTH.
Outcome<void> check_room(const Queue& queue, std::size_t count);

/// For a message that would take the queue past its MAXFSIZE.
tl::unexpected<Refusal> refuse_for_size(const Queue& queue);

/// The queue on which delayed messages wait, if it exists and allows puts.
Outcome<QueueReference> open_delay_queue(Core& core);

}  // namespace quoin::engine
