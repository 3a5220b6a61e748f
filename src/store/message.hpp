// What stays in memory for every message, however deep the queues are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "base/identifiers.hpp"
#include "base/time.hpp"
#include "store/position.hpp"

namespace quoin::store {

/// Names a message in the log. Serials rise in the order in which messages are put.
enum class Serial : std::uint64_t {};

constexpr Serial successor(Serial serial) {
    return Serial{static_cast<std::uint64_t>(serial) + 1};
}

/// Names a queue in the log. The engine keeps it in the queue's definition.
enum class QueueId : std::uint32_t {};

/// Names a prepared transaction in the log. The engine keeps a record of each.
enum class Holder : std::uint64_t {};

/// What a report on a segment tells of that segment, whose data it need not carry.
struct SegmentReport {
    std::int32_t feedback = 0;
    std::uint32_t original_length = 0;
};

/// A message's place in a group, or a segment's in its message, as in the descriptor.
struct Grouping {
    GroupId id;
    std::int32_t sequence_number = 1;
    std::int32_t offset = 0;
    std::int32_t flags = 0;
    std::optional<SegmentReport> report;
};

inline constexpr Grouping ungrouped;

/// Enough to queue a message, and to choose it for a get, without reading the disk.
struct Summary {
    MessageId message_id;
    CorrelationId correlation_id;
    WallTime expires_at = WallTime::max();
    QueueId queue{};
    /// The priority at which it is queued, which on a FIFO queue is not its own.
    std::uint8_t priority = 0;
    /// Whether its removal must be reported, for which its content has to be read.
    bool reports_delivery = false;
    bool reports_expiry = false;
    /// Whether it is known to have no JMSCorrelationID in text, or one that its CorrelId goes with.
    bool has_regular_correlation = false;
    /// Null for the many messages that stand alone.
    std::unique_ptr<const Grouping> grouping;

    [[nodiscard]] const Grouping& place() const { return grouping ? *grouping : ungrouped; }
};

/// The rest of a message, which the store does not interpret.
struct Content {
    static constexpr std::size_t header_limit = 4096;

    SharedBytes header;
    SharedBytes body;

    /// About the memory that holding it takes.
    [[nodiscard]] std::size_t footprint() const {
        constexpr std::size_t bookkeeping = 192;
        return header.size() + body.size() + bookkeeping;
    }
};

enum class Durability : std::uint8_t { transient, persistent };

/// The store owns it, from when it is staged until it is discarded or its removal is committed.
struct Message {
    Summary summary;
    Serial serial{};
    /// Where a persistent message's content starts.
    Extent first_piece;
    std::uint32_t body_size = 0;
    /// How often it has been got in a unit of work. Those before the present one were backed out.
    std::uint32_t delivery_count = 0;
    Durability durability = Durability::persistent;
    /// Whether a persistent message would be on its queue after a restart.
    bool committed = false;
    /// Whether a prepared transaction has put it, or, if it is committed, has got it.
    bool is_held = false;

    [[nodiscard]] bool is_persistent() const { return durability == Durability::persistent; }
};

}  // namespace quoin::store
