// What becomes of each kind of call when its connection is lost: it is made again if that can
// neither lose nor repeat anything, and otherwise the application is told. docs/connecting.md has
// the table. On a connection that is not reconnectable, each of these just makes its attempt.
#pragma once

#include <absl/functional/function_ref.h>

#include "client/channel.hpp"
#include "wire/subscription_calls.hpp"

namespace quoin::client::recovery {

/// One exchange, with the server's handle for the object. Where a function below takes the call's
/// fields too, it sets them before each attempt, and finds the answer in them afterwards.
using Attempt = absl::FunctionRef<Reply(MQHOBJ)>;

/// For a call that does no harm twice.
Reply repeatable(Channel& channel, MQHOBJ handle, Attempt attempt);
/// For one that does.
Reply unrepeatable(Channel& channel, MQHOBJ handle, Attempt attempt);

Reply open(Channel& channel, wire::OpenCall& call, Attempt attempt);
Reply close(Channel& channel, MQHOBJ handle, MQLONG options, Attempt attempt);
Reply subscribe(Channel& channel, wire::SubscribeCall& call, Attempt attempt);
Reply put(Channel& channel, MQHOBJ handle, wire::PutCall& call, Attempt attempt);
Reply get(Channel& channel, MQHOBJ handle, wire::GetCall& call, Attempt attempt);

// These make their own exchanges.
Verdict commit(Channel& channel);
Verdict back_out(Channel& channel);
Verdict disconnect(Channel& channel);

// For consumers, whose gets the server makes.

MQHOBJ server_handle(Channel& channel, MQHOBJ own);
MQHOBJ own_handle(Channel& channel, MQHOBJ server);

/// Refuses options that rely on state which a reconnection loses.
Outcome<void> check_get_options(Channel& channel, MQLONG options);

/// The options to send for a get. One outside syncpoint would lose its message if the answer were
/// lost, so it goes in a unit of work of its own, unless the application has one.
MQLONG guarded(Channel& channel, MQLONG options);

/// Whether a get that was sent with these may have lost a message with its connection.
bool may_lose_message(MQLONG sent);

/// Follows a get that gave a message, with `reason`, and ends any unit of work of the get's own.
/// If it fails, the message is back on its queue. With 2009, it is just to be got again.
Verdict conclude_get(Channel& channel, MQLONG asked, MQLONG sent, Reason reason,
                     const message::Descriptor& got);

}  // namespace quoin::client::recovery
