// Sends a subscription the retained publications that it matches.
#pragma once

#include <cstdint>

#include "engine/core.hpp"
#include "engine/topics/subscription.hpp"

namespace quoin::engine {

/// `done` gets their number, once they are on the subscription's queue and all is durable.
void send_retained(Core& core, SubscriptionReference subscription,
                   Callback<Outcome<std::int32_t>> done);

}  // namespace quoin::engine
