// The form in which a delayed message waits. docs/storage-format.md describes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/time.hpp"
#include "message/headers.hpp"

namespace quoin::message {

/// Where the message is going, and the fields of its descriptor that are others while it waits.
struct DelayHeader {
    static constexpr Format format{"QDELAY"};

    QueueName target;
    /// Whether the target is a subscription's own queue, which ends with that subscription.
    bool is_managed = false;
    WallTime expires_at = WallTime::max();
    std::int32_t report = MQRO_NONE;
    CorrelationId correlation_id;
    Representation next;

    friend bool operator==(const DelayHeader&, const DelayHeader&) = default;
};

Bytes write_delay_header(const DelayHeader& header);

/// Takes the header off the front of `data`.
Result<DelayHeader> take_delay_header(ByteView& data);

/// A waiting message's CorrelId tells when it is due, so that a start need not read its content.
CorrelationId correlation_id_for(WallTime due);

/// Nothing if it is not such a CorrelId.
std::optional<WallTime> due_time_in(const CorrelationId& identifier);

}  // namespace quoin::message
