#include "engine/message_index.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

namespace quoin::engine {
namespace {

constexpr unsigned serial_bits = 60;

}  // namespace

Rank rank_of(const store::Message& message) {
    const auto lateness = static_cast<std::uint64_t>(highest_priority - message.summary.priority);
    return Rank{(lateness << serial_bits) | static_cast<std::uint64_t>(message.serial)};
}

Rank before_priority_of(Rank rank) {
    // No message has the serial 0.
    return Rank{static_cast<std::uint64_t>(rank) >> serial_bits << serial_bits};
}

bool Filter::accepts(const store::Message& message) const {
    return (message_id.is_none() || message_id == message.summary.message_id) &&
           (correlation_id.is_none() || correlation_id == message.summary.correlation_id) &&
           (correlation_hint.is_none() || correlation_hint == message.summary.correlation_id ||
            !message.summary.has_regular_correlation) &&
           accepts(message.summary.place()) && (!rank || *rank == rank_of(message));
}

bool Filter::accepts(const store::Grouping& place) const {
    return (group_id.is_none() || group_id == place.id) &&
           sequence_number.value_or(place.sequence_number) == place.sequence_number &&
           offset.value_or(place.offset) == place.offset;
}

std::uint64_t hash_of(ByteView identifier) {
    return std::hash<std::string_view>{}(text_of(identifier)) | 1U;
}

void RankJournal::add(Rank rank, const MessageIndex& queue) {
    entries_.push_back({end_++, rank});
    tidying_.run_if_due(entries_, [&] {
        absl::btree_map<Rank, Position> last_mentions;
        for (const Entry& entry : entries_) {
            last_mentions[entry.rank] = entry.position;
        }
        std::erase_if(entries_, [&](const Entry& entry) {
            return !queue.contains(entry.rank) || last_mentions[entry.rank] != entry.position;
        });
    });
}

std::span<const RankJournal::Entry> RankJournal::read(Position& seen) const {
    return {std::ranges::lower_bound(entries_, std::exchange(seen, end_), {}, &Entry::position),
            entries_.end()};
}

MessageIndex::PlaceKey MessageIndex::key_of(const store::Grouping& place) {
    return {hash_of(place.id.bytes), place.sequence_number, place.offset};
}

void MessageIndex::insert(const store::Message& message) {
    const store::Summary& summary = message.summary;
    const Rank rank = rank_of(message);
    by_rank_.emplace_hint(by_rank_.end(), rank, &message);
    if (Rank& furthest = furthest_.at(summary.priority); rank > furthest) {
        furthest = rank;
    } else if (late_arrivals_) {
        late_arrivals_->add(rank, *this);
    }
    if (summary.expires_at != WallTime::max()) {
        by_expiry_.emplace(summary.expires_at, rank);
    }
    if (summary.grouping) {
        by_group_id_.emplace(hash_of(summary.grouping->id.bytes), rank);
        by_place_.emplace(key_of(*summary.grouping), rank);
    }
    if (by_message_id_ && !summary.message_id.is_none()) {
        by_message_id_->emplace(hash_of(summary.message_id.bytes), rank);
    }
    if (by_correlation_id_ && !summary.correlation_id.is_none()) {
        by_correlation_id_->emplace(hash_of(summary.correlation_id.bytes), rank);
    }
    if (beyond_hints_ && !summary.has_regular_correlation) {
        beyond_hints_->emplace(hash_of({}), rank);
    }
}

void MessageIndex::erase(const store::Message& message) {
    const store::Summary& summary = message.summary;
    const Rank rank = rank_of(message);
    by_rank_.erase(rank);
    by_expiry_.erase({summary.expires_at, rank});
    if (summary.grouping) {
        by_group_id_.erase({hash_of(summary.grouping->id.bytes), rank});
        by_place_.erase({key_of(*summary.grouping), rank});
    }
    if (by_message_id_) {
        by_message_id_->erase({hash_of(summary.message_id.bytes), rank});
    }
    if (by_correlation_id_) {
        by_correlation_id_->erase({hash_of(summary.correlation_id.bytes), rank});
    }
    if (beyond_hints_ && !summary.has_regular_correlation) {
        beyond_hints_->erase({hash_of({}), rank});
    }
}

template <auto Field>
MessageIndex::IdentifierIndex& MessageIndex::built(std::optional<IdentifierIndex>& index) {
    if (!index) {
        std::vector<IdentifierIndex::value_type> keys;
        for (const auto& [rank, message] : by_rank_) {
            if (const auto& identifier = message->summary.*Field; !identifier.is_none()) {
                keys.emplace_back(hash_of(identifier.bytes), rank);
            }
        }
        // A tree is built far faster, and fuller, in order.
        std::ranges::sort(keys);
        index.emplace(keys.begin(), keys.end());
    }
    return *index;
}

const store::Message* MessageIndex::find(const Filter& filter, Rank after) {
    if (filter.rank) {
        const auto found = by_rank_.find(*filter.rank);
        const bool accepted =
            found != by_rank_.end() && found->first > after && filter.accepts(*found->second);
        return accepted ? found->second : nullptr;
    }
    if (!filter.message_id.is_none()) {
        return find_in(built<&store::Summary::message_id>(by_message_id_), filter.message_id.bytes,
                       filter, after);
    }
    if (!filter.correlation_id.is_none()) {
        return find_in(built<&store::Summary::correlation_id>(by_correlation_id_),
                       filter.correlation_id.bytes, filter, after);
    }
    if (!filter.group_id.is_none()) {
        return find_in(by_group_id_, filter.group_id.bytes, filter, after);
    }
    if (!filter.correlation_hint.is_none()) {
        return find_by_hint(filter, after);
    }
    const auto next =
        std::find_if(by_rank_.upper_bound(after), by_rank_.end(),
                     [&](const auto& entry) { return filter.accepts(*entry.second); });
    return next == by_rank_.end() ? nullptr : next->second;
}

const store::Message* MessageIndex::find_by_hint(const Filter& filter, Rank after) {
    if (!beyond_hints_) {
        beyond_hints_.emplace();
        for (const auto& [rank, message] : by_rank_) {
            if (!message->summary.has_regular_correlation) {
                beyond_hints_->emplace_hint(beyond_hints_->end(), hash_of({}), rank);
            }
        }
    }
    const store::Message* likely =
        find_in(built<&store::Summary::correlation_id>(by_correlation_id_),
                filter.correlation_hint.bytes, filter, after);
    const store::Message* other = find_in(*beyond_hints_, {}, filter, after);
    const bool other_is_first =
        likely == nullptr || (other != nullptr && rank_of(*other) < rank_of(*likely));
    return other_is_first ? other : likely;
}

const store::Message* MessageIndex::item_at(const store::Grouping& place, WallTime now, Rank after,
                                            bool alike) const {
    const auto feedback_of = [](const store::Grouping& it) {
        return it.report ? it.report->feedback : -1;
    };
    const PlaceKey key = key_of(place);
    for (auto next = by_place_.upper_bound({key, after});
         next != by_place_.end() && next->first == key; ++next) {
        const store::Message* message = by_rank_.at(next->second);
        const store::Grouping& own = message->summary.place();
        if (own.id == place.id && now < message->summary.expires_at &&
            (!alike || feedback_of(own) == feedback_of(place))) {
            return message;
        }
    }
    return after == Rank::before_all ? nullptr : item_at(place, now, Rank::before_all, alike);
}

const store::Message* MessageIndex::find_in(const IdentifierIndex& index, ByteView identifier,
                                            const Filter& filter, Rank after) const {
    const std::uint64_t hash = hash_of(identifier);
    for (auto next = index.upper_bound({hash, after}); next != index.end() && next->first == hash;
         ++next) {
        if (const store::Message* message = by_rank_.at(next->second); filter.accepts(*message)) {
            return message;
        }
    }
    return nullptr;
}

std::span<const store::Message*> MessageIndex::following(
    const store::Message& message, std::span<const store::Message*> room) const {
    std::size_t count = 0;
    for (auto next = by_rank_.upper_bound(rank_of(message));
         next != by_rank_.end() && count < room.size(); ++next) {
        room[count++] = next->second;
    }
    return room.first(count);
}

const RankJournal& MessageIndex::late_arrivals() {
    return late_arrivals_ ? *late_arrivals_ : late_arrivals_.emplace();
}

const store::Message* MessageIndex::next_to_expire() const {
    return by_expiry_.empty() ? nullptr : by_rank_.at(by_expiry_.begin()->second);
}

}  // namespace quoin::engine
