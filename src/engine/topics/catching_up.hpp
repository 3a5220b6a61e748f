// Sends a subscription, or another member of a cluster, the retained publications that it matches.
#pragma once

#include <cstdint>

#include "engine/core.hpp"
#include "engine/topics/subscription.hpp"

namespace quoin::engine {

struct Proxy;

/// A subscription that is new needs none that it has been offered since it was made.
enum class Occasion : bool { creation, request };

/// `done` gets their number, once they are on the subscription's queue and all is durable.
void send_retained(Core& core, SubscriptionReference subscription,
                   Callback<Outcome<std::int32_t>> done, Occasion occasion = Occasion::creation);

/// Of those that were published here, the ones that a new proxy makes its owner want.
void send_retained(Core& core, const Proxy& proxy);

}  // namespace quoin::engine
