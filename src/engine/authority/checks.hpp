// The authority that each MQI call needs. It is checked when a handle is made, and never for each
// message, so a handle outlives the authority that it was opened with.
#pragma once

#include "engine/connection_state.hpp"

namespace quoin::engine {

struct SubscribeRequest;

Outcome<void> authorize_connection(const Core& core, const Application& application);

/// Whether a call for this alternate user must wait until the user has been looked up.
bool must_learn(const ConnectionState& connection, const UserName& alternate_user);

/// If there is no such object, or no way to it, the refusal is not 2035.
Outcome<void> authorize_open(const ConnectionState& connection, const ObjectReference& object,
                             OpenOptions options);

/// For a message that a channel puts. `context_user`, unless null, must also be allowed to put it.
/// It refuses only with 2035, and leaves it to the open to say that there is no such queue.
Outcome<void> authorize_arrival(const ConnectionState& connection, const Destination& destination,
                                const UserName* context_user);

/// For a close that would delete the handle's queue.
Outcome<void> authorize_deletion(const ConnectionState& connection, const Handle& handle);

/// `old` is the subscription that has the name asked for, or null.
Outcome<void> authorize_subscription(const ConnectionState& connection,
                                     const SubscribeRequest& request, const Subscription* old);

/// For a message that the queue manager sends on a user's behalf. It refuses only with 2035.
Outcome<void> authorize_own_put(const Core& core, const security::Identity& user,
                                const Destination& destination);

/// For a handle that has just made its queue from a model.
void reward_creator(const ConnectionState& connection, const Handle& handle);

}  // namespace quoin::engine
