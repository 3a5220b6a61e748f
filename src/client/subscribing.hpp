// MQSUB's exchange, which a reconnection makes too.
#pragma once

#include "client/channel.hpp"
#include "wire/subscription_calls.hpp"

namespace quoin::client {

/// `answer` may be `request` itself.
Reply exchange_subscription(Channel& channel, const wire::SubscribeCall& request,
                            wire::SubscribeCall& answer);

}  // namespace quoin::client
