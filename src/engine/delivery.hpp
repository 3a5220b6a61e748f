// What a get would hand to the application for a given message. It changes nothing.
#pragma once

#include "engine/assembly.hpp"
#include "engine/connection_state.hpp"

namespace quoin::engine {

/// Names a message for as long as it is on its queue, through restarts, and never names another.
MessageToken token_of(const Core& core, const store::Message& message);

/// No message has the rank of a token that an earlier run gave to a non-persistent one.
Rank rank_in(const Core& core, const MessageToken& token);

/// Fills in the fields of a stored descriptor that change while its message is queued.
void bring_up_to_date(message::Descriptor& descriptor, const Core& core,
                      const store::Message& message);

/// How much of the buffer is taken by what the caller puts in front of this message's data.
std::uint32_t prefix_length(const GetRequest& request, const message::Descriptor& descriptor);

/// Refuses a get that would have to return more of a message of `length` bytes than it can carry.
Outcome<void> check_transfer(const GetRequest& request, std::uint64_t length,
                             std::uint64_t properties_length = 0);

/// The warning `truncated_msg_failed` means that the message must stay where it is.
Outcome<Delivery> prepare_delivery(const ConnectionState& connection, const GetRequest& request,
                                   const Queue& queue, const store::Message& first,
                                   Assembled assembled);

}  // namespace quoin::engine
