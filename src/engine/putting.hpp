// MQPUT and MQPUT1.
#pragma once

#include "engine/connection_state.hpp"

namespace quoin::engine {

void put_message(Call<Accepted> call, HandleId handle, PutRequest request);
void put_one_message(Call<Accepted> call, const ObjectReference& object, PutRequest request);

// What the store keeps of a descriptor whose defaults have been filled in.
store::Summary summarise(const message::Descriptor& descriptor, const Queue& queue, WallTime now);
SharedBytes stored_form(const message::Descriptor& descriptor);

}  // namespace quoin::engine
