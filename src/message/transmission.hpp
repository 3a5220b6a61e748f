// A message on its way to another queue manager, as it lies on a transmission queue and crosses a
// channel: an MQXQH, an MQMDE if the descriptor has more than version 1 can hold, and the data.
#pragma once

#include <cstdint>

#include "message/descriptor.hpp"

namespace quoin::message {

struct Transmission {
    QueueName queue;
    QueueManagerName queue_manager;
    /// The message's own, which it will have when it arrives.
    Descriptor descriptor;
    SharedBytes data;
};

/// Appends all that goes before the data, in the machine's own encoding.
void encode_headers(const Transmission& transmission, Bytes& output);

/// `encoding` is that of the MQXQH. The data is a slice of `body`.
Result<Transmission> read_transmission(const SharedBytes& body, std::int32_t encoding);

}  // namespace quoin::message
