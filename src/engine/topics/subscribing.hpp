// MQSUB and MQSUBRQ, and what MQCLOSE does to a subscription.
#pragma once

#include "engine/connection_state.hpp"
#include "engine/topics/requests.hpp"

namespace quoin::engine {

void subscribe_to_topic(Call<Subscribed> call, const SubscribeRequest& request);
void request_publications(Call<std::int32_t> call, HandleId handle, PublicationRequest request);

/// Does what MQCO_KEEP_SUB or MQCO_REMOVE_SUB asks, before the handle is released.
Outcome<void> apply_close_options(Core& core, const Handle& handle, CloseOptions options);

/// The handle is being closed, and a subscription that is not durable ends with its last.
void release_subscription(Core& core, const Handle& handle);

}  // namespace quoin::engine
