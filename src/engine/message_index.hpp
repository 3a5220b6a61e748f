// The messages on one queue that a get could take now, in the order of delivery. Those that a unit
// of work holds are not here, so a search never steps over them, however many there are.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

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

/// A rank before all messages of this one's priority, and after all of a higher.
Rank before_priority_of(Rank rank);

/// Which messages a search accepts. An identifier that is none accepts any.
struct Filter {
    MessageId message_id;
    CorrelationId correlation_id;
    GroupId group_id;
    std::optional<std::int32_t> sequence_number;
    std::optional<std::int32_t> offset;
    /// Accepts only the message with this rank.
    std::optional<Rank> rank;
    /// The CorrelId that goes with the text that is wanted as a JMSCorrelationID. It refuses only
    /// messages whose CorrelId is known to go with their text.
    CorrelationId correlation_hint;

    [[nodiscard]] bool accepts_all() const {
        return message_id.is_none() && correlation_id.is_none() && group_id.is_none() &&
               !sequence_number && !offset && !rank && correlation_hint.is_none();
    }
    [[nodiscard]] bool accepts(const store::Message& message) const;
    [[nodiscard]] bool accepts(const store::Grouping& place) const;

    friend bool operator==(const Filter&, const Filter&) = default;
};

/// Never zero, and the same for equal bytes.
std::uint64_t hash_of(ByteView identifier);

/// Has a collection rid of its stale entries whenever it has doubled, at a constant cost for each.
class TidyingSchedule {
public:
    void run_if_due(const auto& collection, auto tidy) {
        if (collection.size() > limit_) {
            tidy();
            limit_ = (2 * collection.size()) + least;
        }
    }

private:
    static constexpr std::size_t least = 64;
    std::size_t limit_ = least;
};

class MessageIndex;

/// A list of messages that any number of readers follow, at no cost to its writer. It may forget
/// those that are not on the queue, and all but the last mention of each.
class RankJournal {
public:
    using Position = std::uint64_t;

    struct Entry {
        Position position;
        Rank rank;
    };

    void add(Rank rank, const MessageIndex& queue);

    /// What has been added since `seen`, which it moves to the end.
    std::span<const Entry> read(Position& seen) const;

private:
    std::vector<Entry> entries_;
    Position end_ = 0;
    TidyingSchedule tidying_;
};

class MessageIndex {
public:
    [[nodiscard]] bool empty() const { return by_rank_.empty(); }
    [[nodiscard]] bool contains(Rank rank) const { return by_rank_.contains(rank); }

    void insert(const store::Message& message);
    void erase(const store::Message& message);

    /// The first message after `after` that the filter accepts, or null.
    const store::Message* find(const Filter& filter, Rank after = Rank::before_all);

    /// A message at this place in a group that has not expired, or null. An application that uses
    /// its descriptor again makes several, so the first after `after` is preferred. With
    /// `alike`, it is a report with the Feedback that `place` has, or else no report.
    [[nodiscard]] const store::Message* item_at(const store::Grouping& place, WallTime now,
                                                Rank after, bool alike) const;

    /// Fills `room` with the messages that follow `message`, and gives the part that it filled.
    std::span<const store::Message*> following(const store::Message& message,
                                               std::span<const store::Message*> room) const;

    /// The message that will expire first, or null if none will.
    [[nodiscard]] const store::Message* next_to_expire() const;

    /// The messages that have come in ahead of a later one of their priority, or come back. It is
    /// kept from the first call on.
    const RankJournal& late_arrivals();

private:
    /// Hashes of an identifier, with ranks, so that equal identifiers lie in the order of delivery.
    using IdentifierIndex = absl::btree_set<std::pair<std::uint64_t, Rank>>;

    /// The hash of a GroupId, a sequence number and an offset.
    using PlaceKey = std::tuple<std::uint64_t, std::int32_t, std::int32_t>;

    static PlaceKey key_of(const store::Grouping& place);
    const store::Message* find_in(const IdentifierIndex& index, ByteView identifier,
                                  const Filter& filter, Rank after) const;
    const store::Message* find_by_hint(const Filter& filter, Rank after);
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
    /// The messages that no correlation hint refuses, all under one hash.
    std::optional<IdentifierIndex> beyond_hints_;
    std::optional<RankJournal> late_arrivals_;
    /// For each priority, the last rank that has ever been here.
    std::array<Rank, highest_priority + 1> furthest_{};
};

}  // namespace quoin::engine
