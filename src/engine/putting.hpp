// MQPUT and MQPUT1.
#pragma once

#include "engine/connection_state.hpp"

namespace quoin::engine {

void put_message(Call<Accepted> call, HandleId handle, PutRequest request);
void put_one_message(Call<Accepted> call, const ObjectReference& object, PutRequest request);

}  // namespace quoin::engine
