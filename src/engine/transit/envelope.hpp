// A message on a transmission queue has two descriptors. Its own lies in the MQXQH. The separate
// one, which a get returns, is the queue manager's, and only that one's expiry runs down.
#pragma once

#include <optional>

#include "engine/core.hpp"
#include "message/transmission.hpp"

namespace quoin::engine {

/// Gives the headers that hold `descriptor`, followed by `front`, and turns `descriptor` into the
/// separate one.
Bytes enclose(Core& core, const Destination& remote, message::Descriptor& descriptor,
              ByteView front, WallTime now);

/// The message inside, for a report or a dead letter. Nothing if there is no valid MQXQH.
std::optional<message::Transmission> enclosed_in(Core& core, const message::Descriptor& separate,
                                                 const SharedBytes& body);

/// Refuses an application's own put to a transmission queue, if it claims an MQXQH and has none.
Outcome<void> check_own_envelope(const Handle& handle, const message::Descriptor& descriptor,
                                 const SharedBytes& body);

}  // namespace quoin::engine
