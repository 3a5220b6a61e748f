// A message that a channel has in hand, and asks the engine to find a place for.
#pragma once

#include <memory>
#include <string>

#include "message/transmission.hpp"

namespace quoin::engine {

/// What a CLUSRCVR knows of the queue manager at its other end.
struct Provenance {
    ChannelName channel;
    QueueManagerName partner;
    /// The subject of the partner's certificate, if it has shown one.
    std::string certificate;
};

struct Arrival {
    message::Transmission message;
    /// Only a non-persistent message on a fast channel is not.
    bool is_in_syncpoint = true;
    /// PUTAUT(CTX): the user in the message's descriptor must be allowed to put it.
    bool checks_context_user = false;
    /// Null unless it has come by a cluster channel.
    std::shared_ptr<const Provenance> provenance = nullptr;
};

}  // namespace quoin::engine
