// What makes an MQGET valid, before it looks for a message.
#pragma once

#include "engine/connection_state.hpp"

namespace quoin::engine {

/// Gives what the get would search by.
Outcome<Filter> check_get(ConnectionState& connection, HandleId handle, const GetRequest& request);

}  // namespace quoin::engine
