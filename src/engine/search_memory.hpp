// What lets a handle's searches go on where they left off, so that one that refuses many messages
// refuses each of them once. Nothing here is told when a message leaves its queue, which keeps
// other handles' gets free of it: what is stale does no harm, and is dropped from time to time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <absl/container/btree_map.h>
#include <absl/functional/function_ref.h>

#include "engine/message_index.hpp"

namespace quoin::engine {

/// Messages on one queue. A get takes a message out of it for good, even if it is backed out.
class MessageSet {
public:
    [[nodiscard]] bool contains(const store::Message& message) const;
    void add(const store::Message& message, const MessageIndex& queue,
             SteadyTime until = SteadyTime::max());
    void erase(Rank rank) { members_.erase(rank); }
    void clear() { members_.clear(); }

    /// Takes out those whose time has come, and gives the earliest time that is left.
    SteadyTime lapse(SteadyTime now, absl::FunctionRef<void(Rank)> visit);

private:
    struct Member {
        std::uint32_t delivery_count;
        SteadyTime until;
    };

    absl::btree_map<Rank, Member> members_;
    TidyingSchedule tidying_;
};

/// Stretches of a queue in which a search has refused every message. None spans two priorities, so
/// a message lands inside one only if it arrives out of order.
class RefusedStretches {
public:
    struct Search {
        /// The first candidate after a rank.
        absl::FunctionRef<const store::Message*(Rank)> next;
        absl::FunctionRef<bool(const store::Message&)> refuses;
        /// Whether all that `next` leaves out would be refused by later searches too.
        bool is_exhaustive;
    };

    /// The first candidate after `after` that is not refused, or null.
    const store::Message* find(MessageIndex& queue, const Search& search, Rank after);

    /// Refuses one message.
    void add(Rank rank);

    /// Has the next search consider this message again.
    void reopen(Rank rank);
    void reopen(std::span<const RankJournal::Entry> entries);

private:
    [[nodiscard]] std::optional<Rank> end_of_stretch(Rank member) const;
    void add(Rank after, Rank last);

    /// The last rank in each stretch, and the rank before its first.
    absl::btree_map<Rank, Rank> stretches_;
    RankJournal::Position late_arrivals_seen_ = 0;
    TidyingSchedule tidying_;
};

}  // namespace quoin::engine
