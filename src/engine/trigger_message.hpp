// The message that tells a trigger monitor to start a program, and its way to the initiation queue.
#pragma once

#include "engine/core.hpp"

namespace quoin::engine {

/// A trigger event whose message has yet to be put.
struct Trigger {
    QueueReference initiation_queue;
    /// The MQTM, with the attributes as they were at the event.
    SharedBytes body;
    /// Other puts may have failed to trigger because of this one, so its backout must not drop it.
    bool survives_backout = false;
    /// A trigger message is a put like any other, and may trigger the queue that it lands on. The
    /// chain stops there, or a triggered dead-letter queue could fill itself.
    bool may_cause_another = true;
};

/// `process` is null for a transmission queue that names none.
SharedBytes trigger_body(const objects::Definition& queue, const objects::Definition* process);

/// When the wakeups next run, puts the message to the initiation queue, or else to the dead-letter
/// queue, or else logs its loss.
void send_trigger(Core& core, Trigger trigger);

}  // namespace quoin::engine
