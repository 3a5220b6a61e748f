// What a get would hand to the application for a given message. It changes nothing.
#pragma once

#include "engine/connection_state.hpp"

namespace quoin::engine {

/// Names a message until the queue manager next starts.
MessageToken token_of(const Core& core, const store::Message& message);

/// No message has the rank of a token from another run.
Rank rank_in(const Core& core, const MessageToken& token);

/// The warning `truncated_msg_failed` means that the message must stay where it is.
Outcome<Delivery> prepare_delivery(const ConnectionState& connection, const GetRequest& request,
                                   const Queue& queue, const store::Message& message,
                                   const store::Content& content);

}  // namespace quoin::engine
