// The messages on one queue that a get could take now, in the order of delivery. Those that a unit
// of work holds are not here, so a search never steps over them, however many there are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include "base/identifiers.hpp"
#include "base/time.hpp"
#include "store/message.hpp"

namespace quoin::engine {

inline constexpr std::int32_t highest_priority = 9;

/// A message's place on its queue: by priority, and then in the order of the puts. It never
/// changes, so a message that is backed out returns to its place, and a browse cursor is just a
/// rank.
enum class Rank : std::uint64_t { before_all = 0 };

Rank rank_of(const store::Message& message);

/// Which messages a search accepts. An identifier that is none accepts any.
struct Filter {
    MessageId message_id;
    CorrelationId correlation_id;
    GroupId group_id;
    std::optional<std::int32_t> sequence_number;
    std::optional<std::int32_t> offset;
    /// Accepts only the message with this rank.
    std::optional<Rank> rank;

    [[nodiscard]] bool accepts_all() const {
        return message_id.is_none() && correlation_id.is_none() && group_id.is_none() &&
               !sequence_number && !offset && !rank;
    }
    [[nodiscard]] bool accepts(const store::Message& message) const;
    [[nodiscard]] bool accepts(const store::Grouping& place) const;
};

/// Never zero, and the same for equal bytes.
std::uint64_t hash_of(ByteView identifier);

class MessageIndex {
public:
    [[nodiscard]] bool empty() const { return by_rank_.empty(); }
    [[nodiscard]] bool contains(Rank rank) const { return by_rank_.contains(rank); }

    void insert(const store::Message& message);
    void erase(const store::Message& message);

    /// The first message after `after` that the filter accepts, or null.
    const store::Message* find(const Filter& filter, Rank after = Rank::before_all);

    /// A message at this place in a group that has not expired, or null. An application that uses
    /// its descriptor again makes several, so the first after `after` is preferred.
    [[nodiscard]] const store::Message* item_at(const store::Grouping& place, WallTime now,
                                                Rank after) const;

    /// Fills `room` with the messages that follow `message`, and gives the part that it filled.
    std::span<const store::Message*> following(const store::Message& message,
                                               std::span<const store::Message*> room) const;

    /// The message that will expire first, or null if none will.
    [[nodiscard]] const store::Message* next_to_expire() const;

private:
    /// Hashes of an identifier, with ranks, so that equal identifiers lie in the order of delivery.
    using IdentifierIndex = absl::btree_set<std::pair<std::uint64_t, Rank>>;

    /// The hash of a GroupId, a sequence number and an offset.
    using PlaceKey = std::tuple<std::uint64_t, std::int32_t, std::int32_t>;

    static PlaceKey key_of(const store::Grouping& place);
    const store::Message* find_in(const IdentifierIndex& index, ByteView identifier,
                                  const Filter& filter, Rank after) const;
    template <auto Field>
    IdentifierIndex& built(std::optional<IdentifierIndex>& index);

    absl::btree_map<Rank, const store::Message*> by_rank_;
    absl::btree_set<std::pair<WallTime, Rank>> by_expiry_;
    // These hold only the messages that have a GroupId.
    IdentifierIndex by_group_id_;
    absl::btree_set<std::pair<PlaceKey, Rank>> by_place_;
    // Most queues are never searched by identifier. Each of these is built by the first get that
    // needs it, and costs neither memory nor time at a restart until then.
    std::optional<IdentifierIndex> by_message_id_;
    std::optional<IdentifierIndex> by_correlation_id_;
};

}  // namespace quoin::engine
