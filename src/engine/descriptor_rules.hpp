// What a put requires of a message descriptor, and what it fills in.
#pragma once

#include "engine/connection_state.hpp"

namespace quoin::engine {

/// Checks the fields that need no queue to judge.
Outcome<void> check_descriptor(const message::Descriptor& descriptor);

/// Checks only those by which a message is stored: its expiry, priority and persistence.
Outcome<void> check_storable(const message::Descriptor& descriptor);

constexpr bool is_valid_expiry(std::int32_t expiry) {
    return expiry == MQEI_UNLIMITED || (expiry >= 1 && expiry <= longest_expiry);
}

/// Sets the identity and origin context as the put's options ask.
Outcome<void> apply_context(const ConnectionState& connection, const Handle& handle,
                            PutRequest& request, WallTime now);

/// Of a message that the queue manager itself puts.
message::OriginContext own_origin(const Core& core, WallTime now);

}  // namespace quoin::engine
