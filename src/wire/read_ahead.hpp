// Quoin's call for the non-persistent messages that are waiting, so that later gets need no
// exchange. Its request is an MQGET's.
#pragma once

#include <cstdint>

#include "wire/calls.hpp"

namespace quoin::wire {

/// The server adds no message to a batch that has this many bytes.
inline constexpr std::uint32_t read_ahead_size = 100 * 1024;

/// A get with any of these is neither read ahead nor served from what has been.
inline constexpr std::int32_t not_read_ahead =
    MQGMO_SYNCPOINT | MQGMO_MARK_SKIP_BACKOUT | MQGMO_SET_SIGNAL | MQGMO_BROWSE_FIRST |
    MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR | MQGMO_MSG_UNDER_CURSOR | MQGMO_LOCK |
    MQGMO_UNLOCK | MQGMO_LOGICAL_ORDER | MQGMO_COMPLETE_MSG | MQGMO_ALL_MSGS_AVAILABLE |
    MQGMO_ALL_SEGMENTS_AVAILABLE;

/// The reply. Its data is a run of messages, in the order that this gives. Each is a warning or 0,
/// the reply to an MQGET, and then any properties and all of the data.
struct ReadAheadBatch {
    ByteOrder order = native_order;
    std::uint32_t length = 0;

    static void layout(auto& codec, auto& self) {
        codec(self.order);
        codec.unused(3);
        codec(self.length);
    }
};

}  // namespace quoin::wire
