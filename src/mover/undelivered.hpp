// What either end does with a message that it cannot pass on.
#pragma once

#include <string>

#include "engine/transit/arrival.hpp"
#include "mover/run.hpp"

namespace quoin::mover {

/// Dead-letters the message, or discards it if it asks for that, or is fast and there is no other
/// way. `done` gets a line for the log, or else why the message must stay where it was.
void dispose_of(Run& run, engine::Arrival arrival, const Refusal& cause,
                Callback<Result<std::string>> done);

}  // namespace quoin::mover
