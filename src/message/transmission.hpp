// A message on its way to another queue manager, as it lies on a transmission queue and crosses a
// channel: an MQXQH, an MQMDE if the descriptor has more than version 1 can hold, and the data.
#pragma once

#include <cstddef>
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

/// Appends all that goes before the data, in the machine's own encoding. `ccsid` is the queue
/// manager's, which an MQMDE is said to be in.
void encode_headers(const Transmission& transmission, Bytes& output, std::int32_t ccsid = 1208);

/// How many bytes that is.
std::size_t length_of_headers(const Descriptor& descriptor);

/// `encoding` is that of the MQXQH. The data is a slice of `body`.
Result<Transmission> read_transmission(const SharedBytes& body, std::int32_t encoding);

}  // namespace quoin::message
