// Sends a subscription the retained publications that it matches.
#pragma once

#include <cstdint>

#include "engine/core.hpp"
#include "engine/topics/subscription.hpp"

namespace quoin::engine {

/// A subscription that is new needs none that it has been offered since it was made.
enum class Occasion : bool { creation, request };

/// `done` gets their number, once they are on the subscription's queue and all is durable.
void send_retained(Core& core, SubscriptionReference subscription,
                   Callback<Outcome<std::int32_t>> done, Occasion occasion = Occasion::creation);

}  // namespace quoin::engine
