// CAPEXPRY and MAXFSIZE: what a definition asks of the messages that are put by way of it.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "engine/handle.hpp"

namespace quoin::engine {

PutRules put_rules_of(const objects::Definition& queue);

/// A queue's or a topic's CAPEXPRY, or the one in its CUSTOM if that is lower. It may be an MQCEX_.
std::int32_t expiry_cap_in(const objects::Definition& definition);

/// Refuses a CAPEXPRY in the CUSTOM of a queue or a topic that the attribute itself could not have.
Outcome<void> check_custom(const objects::Definition& definition);

/// The lowest CAPEXPRY among the queues that a put through the handle passes.
std::optional<std::int32_t> expiry_cap_of(const Handle& handle);

/// Refuses a delivery delay that the message would not live to see the end of.
Outcome<void> check_delay_within(std::optional<std::int32_t> cap, std::chrono::milliseconds delay);

constexpr std::int32_t capped(std::int32_t expiry, std::optional<std::int32_t> cap) {
    return cap && (expiry == MQEI_UNLIMITED || expiry > *cap) ? *cap : expiry;
}

}  // namespace quoin::engine
