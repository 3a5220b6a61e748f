// The message security policy, which IBM's clients expect in the reply to every open of a queue.
#pragma once

#include "base/names.hpp"
#include "wire/codec.hpp"

namespace quoin::wire {

/// Says, in big-endian PCF, that a queue's messages are neither signed nor encrypted. A client that
/// is not told so opens SYSTEM.PROTECTION.POLICY.QUEUE to find out.
Writer absent_security_policy(const QueueName& queue);

}  // namespace quoin::wire
