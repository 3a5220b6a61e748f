// What the engine does with a message that a channel has in hand.
#pragma once

#include "engine/connection_state.hpp"
#include "engine/transit/arrival.hpp"

namespace quoin::engine {

// If the arrival checks its context user, that user has been learnt.

void deliver_arrival(Call<void> call, const Arrival& arrival);
void give_up_on_arrival(Call<void> call, const Arrival& arrival, Reason reason);

}  // namespace quoin::engine
