// What becomes of a message that cannot reach its queue, when no application is there to be told.
#pragma once

#include "engine/staging.hpp"

namespace quoin::engine {

/// Where a message should have gone, and why it did not.
struct Undelivered {
    QueueName queue;
    QueueManagerName queue_manager;
    Reason reason = Reason::none;
};

/// Blank if there is none.
QueueName dead_letter_queue_of(const Core& core);

bool asks_for_discard(const message::Descriptor& descriptor);

/// Does with the message what its report options ask: holds it a place on the dead-letter queue, or
/// drops it for MQRO_DISCARD_MSG, and adds any exception report. A refusal changes nothing.
Outcome<void> add_undeliverable(Staging& staging, const Undelivered& undelivered,
                                const message::Descriptor& descriptor, const Body& body);

/// For a message of the queue manager's own, such as "a trigger message": it goes to its queue, or
/// else to the dead-letter queue, or else is dropped. The log tells of the last two.
void add_own_message(Staging& staging, std::string_view description, const QueueName& queue,
                     const QueueManagerName& queue_manager, const message::Descriptor& descriptor,
                     const SharedBytes& body);

}  // namespace quoin::engine
