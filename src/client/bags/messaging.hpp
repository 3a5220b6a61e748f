// Bags as messages: putting and getting them, and packing them into buffers.
#pragma once

#include "client/bags/bag.hpp"
#include "client/channel.hpp"

namespace quoin::client::bags {

/// A bag that can stand for a whole message, as a group bag cannot.
Outcome<BagPointer> as_message(const Outcome<BagPointer>& bag);

/// Gets a message of any length, and unpacks it into `bag` unless that is null.
Verdict receive(Channel& channel, MQHOBJ queue, MQMD& descriptor, MQGMO& options, Bag* bag);

}  // namespace quoin::client::bags
