// The occasions on which a queue may trigger. The verbs report each one here, once it has happened,
// and afterwards run the wakeups, which is when trigger messages are put.
#pragma once

#include <optional>

#include "engine/core.hpp"
#include "engine/trigger_message.hpp"

namespace quoin::engine {

/// The message already counts on the queue. Its unit of work holds the trigger until it ends.
std::optional<Trigger> trigger_for_put(Core& core, Queue& queue, const store::Message& message);

/// A prepared put has come through a restart, which its trigger has not. `is_first` if it is its
/// unit of work's first to this queue.
std::optional<Trigger> trigger_for_recovered_put(Core& core, Queue& queue,
                                                 const store::Message& message, bool is_first);

/// A get has been backed out, perhaps after its program closed a queue that then looked empty.
void trigger_after_return(Core& core, Queue& queue, const store::Message& message);

// For handles that are open for input.
void trigger_after_open(Core& core, const Queue& queue);
void trigger_after_close(Core& core, Queue& queue);

/// Keeps triggering off on the local queue that the handle names, until the handle is released.
/// The hold takes the place of a NOTRIGGER that a DEPTH trigger set.
void hold_triggering(Core& core, const Handle& handle);
/// For any handle that is about to close.
void release_triggering(Core& core, const Handle& handle);

void trigger_after_change(Core& core, Queue& queue, const objects::Definition& before);

}  // namespace quoin::engine
