#include "engine/search_memory.hpp"

#include <algorithm>

namespace quoin::engine {
namespace {

Rank just_before(Rank rank) {
    return Rank{static_cast<std::uint64_t>(rank) - 1};
}

}  // namespace

bool MessageSet::contains(const store::Message& message) const {
    const auto found = members_.find(rank_of(message));
    return found != members_.end() && found->second.delivery_count == message.delivery_count;
}

void MessageSet::add(const store::Message& message, const MessageIndex& queue, SteadyTime until) {
    members_.insert_or_assign(rank_of(message), Member{message.delivery_count, until});
    tidying_.run_if_due(members_, [&] {
        absl::erase_if(members_, [&](const auto& member) { return !queue.contains(member.first); });
    });
}

SteadyTime MessageSet::lapse(SteadyTime now, absl::FunctionRef<void(Rank)> visit) {
    SteadyTime earliest = SteadyTime::max();
    for (auto next = members_.begin(); next != members_.end();) {
        if (next->second.until <= now) {
            visit(next->first);
            next = members_.erase(next);
        } else {
            earliest = std::min(earliest, next->second.until);
            ++next;
        }
    }
    return earliest;
}

const store::Message* RefusedStretches::find(MessageIndex& queue, const Search& search,
                                             Rank after) {
    reopen(queue.late_arrivals().read(late_arrivals_seen_));
    tidying_.run_if_due(stretches_, [&] {
        absl::erase_if(stretches_, [&](const auto& stretch) {
            const store::Message* first = queue.find({}, stretch.second);
            return first == nullptr || rank_of(*first) > stretch.first;
        });
    });
    while (const store::Message* message = search.next(after)) {
        const Rank rank = rank_of(*message);
        const std::optional<Rank> end = end_of_stretch(rank);
        if (!end && !search.refuses(*message)) {
            return message;
        }
        const Rank start =
            search.is_exhaustive ? std::max(after, before_priority_of(rank)) : just_before(rank);
        after = end.value_or(rank);
        add(start, after);
    }
    return nullptr;
}

std::optional<Rank> RefusedStretches::end_of_stretch(Rank member) const {
    const auto found = stretches_.lower_bound(member);
    return found != stretches_.end() && found->second < member ? std::optional{found->first}
                                                               : std::nullopt;
}

void RefusedStretches::add(Rank rank) {
    add(just_before(rank), rank);
}

/// Joins it to those that it touches.
void RefusedStretches::add(Rank after, Rank last) {
    auto next = stretches_.lower_bound(after);
    while (next != stretches_.end() && next->second <= last) {
        after = std::min(after, next->second);
        last = std::max(last, next->first);
        next = stretches_.erase(next);
    }
    stretches_.emplace_hint(next, last, after);
}

void RefusedStretches::reopen(std::span<const RankJournal::Entry> entries) {
    for (auto next = entries.begin(); next != entries.end() && !stretches_.empty(); ++next) {
        reopen(next->rank);
    }
}

void RefusedStretches::reopen(Rank rank) {
    const std::optional<Rank> last = end_of_stretch(rank);
    if (!last) {
        return;
    }
    const Rank after = stretches_.extract(*last).mapped();
    if (after < just_before(rank)) {
        stretches_.emplace(just_before(rank), after);
    }
    if (rank < *last) {
        stretches_.emplace(*last, rank);
    }
}

}  // namespace quoin::engine
