// A message that a channel has in hand, and asks the engine to find a place for.
#pragma once

#include "message/transmission.hpp"

namespace quoin::engine {

struct Arrival {
    message::Transmission message;
    /// Only a non-persistent message on a fast channel is not.
    bool is_in_syncpoint = true;
    /// PUTAUT(CTX): the user in the message's descriptor must be allowed to put it.
    bool checks_context_user = false;
};

}  // namespace quoin::engine
