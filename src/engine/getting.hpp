// MQGET.
#pragma once

#include "engine/connection_state.hpp"
#include "engine/get_rules.hpp"

namespace quoin::engine {

void get_message(Call<Delivery> call, HandleId handle, const GetRequest& request);

}  // namespace quoin::engine
