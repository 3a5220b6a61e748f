// What changes in a message when it is sent on, sent as a request, or sent back: identifiers, reply
// queues, and the copies of these that JMS programs keep in properties.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "flow/message.hpp"

namespace quoin::flow {

/// `destination` is such as `queue:///ORDERS`. Unless `for_jms` is set, a JMS message stays one and
/// any other does not become one.
void address_to(Message& message, const std::string& destination, std::optional<bool> for_jms);

/// The sender has had its confirmations of arrival and delivery from the flow's own input queue.
void drop_confirmations(Message& message, const Message& original);

std::string jms_queue(const std::string& queue, const std::string& queue_manager);

/// It has no identifiers yet.
void make_request(Message& message, const std::string& reply_queue);

enum class Correlation : bool { as_requested, correlation_id };

void make_reply(Message& message, const Message& request, Correlation correlation);

/// A back end's reply under the descriptor of the caller's request.
Message restore_caller(Message reply, const Message& request);

/// Removes whatever would hide a new value of this field from a JMS program.
void forget_jms_copy(Message& message, std::string_view field_name);

}  // namespace quoin::flow
