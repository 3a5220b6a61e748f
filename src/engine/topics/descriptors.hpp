// Between an MQSD and a subscription's definition.
#pragma once

#include "engine/connection_state.hpp"
#include "engine/topics/requests.hpp"
#include "engine/topics/subscription.hpp"

namespace quoin::engine {

/// Checks what needs no subscription to judge.
Outcome<void> check_descriptor(const SubscriptionDescriptor& descriptor);

/// Whose subscription it would be.
UserName subscriber_of(const Application& application, const SubscriptionDescriptor& descriptor);

Outcome<objects::Definition> new_definition(const ConnectionState& connection,
                                            const SubscribeRequest& request);

/// For MQSO_ALTER. Fields that cannot change may be left empty.
Outcome<objects::Definition> altered_definition(const ConnectionState& connection,
                                                const SubscribeRequest& request,
                                                const Subscription& old);

/// The descriptor that was `asked`, with all that the subscription decides filled in.
SubscriptionDescriptor describe(const Subscription& subscription, SubscriptionDescriptor asked,
                                WallTime now);

}  // namespace quoin::engine
