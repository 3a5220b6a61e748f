#include "cluster/workload.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace quoin::cluster {
namespace {

bool is_left(const Candidate& candidate) {
    return candidate.removed_by == Step::none;
}

/// Whether it got as far as the last step.
bool is_eligible(const Candidate& candidate) {
    return is_left(candidate) || candidate.removed_by == Step::turn;
}

void remove_where(std::span<Candidate> candidates, Step step, auto condition) {
    for (Candidate& candidate : candidates) {
        if (is_left(candidate) && condition(candidate)) {
            candidate.removed_by = step;
        }
    }
}

std::int32_t highest_of(std::span<const Candidate> candidates, auto merit) {
    std::int32_t highest = std::numeric_limits<std::int32_t>::min();
    for (const Candidate& candidate : candidates) {
        if (is_left(candidate)) {
            highest = std::max<std::int32_t>(highest, std::invoke(merit, candidate));
        }
    }
    return highest;
}

void keep_best(std::span<Candidate> candidates, Step step, auto merit) {
    const std::int32_t highest = highest_of(candidates, merit);
    remove_where(candidates, step,
                 [&](const Candidate& each) { return std::invoke(merit, each) < highest; });
}

/// NETPRTY chooses only among the channels to one member.
void keep_best_networks(std::span<Candidate> candidates) {
    const std::int32_t highest = highest_of(candidates, &Candidate::network_priority);
    remove_where(candidates, Step::network_priority, [&](const Candidate& each) {
        return each.network_priority < highest &&
               std::ranges::any_of(
                   candidates,
                   [&](const Candidate& other) {
                       return is_left(other) && other.network_priority > each.network_priority &&
                              other.member == each.member;
                   });
    });
}

void keep_recently_used(std::span<Candidate> candidates, std::int32_t most) {
    if (std::cmp_less_equal(candidates.size(), most)) {
        return;
    }
    // Of those never used, the first stay.
    std::vector<const Usage*> recent;
    for (const Candidate& candidate : candidates) {
        if (is_left(candidate) && std::ranges::count(recent, candidate.usage) == 0) {
            recent.insert(std::ranges::upper_bound(recent, candidate.usage->last_choice,
                                                   std::greater{}, &Usage::last_choice),
                          candidate.usage);
        }
    }
    recent.resize(std::min(recent.size(), static_cast<std::size_t>(most)));
    remove_where(candidates, Step::recently_used, [&](const Candidate& each) {
        return std::ranges::count(recent, each.usage) == 0;
    });
}

std::uint64_t stride_of(const Candidate& candidate) {
    // It divides by most weights exactly, and lasts for 10^12 choices of the lightest.
    constexpr std::uint64_t lightest = 3'603'600;
    return lightest / static_cast<std::uint64_t>(std::clamp(candidate.weight, 1, 99));
}

/// Channels that take turns are never more than one stride apart. One that is further behind has
/// been out of the running, and would otherwise take every message until it had caught up.
std::uint64_t least_load_of(std::span<const Candidate> candidates) {
    std::uint64_t highest = 0;
    std::uint64_t stride = 0;
    for (const Candidate& candidate : candidates) {
        if (is_eligible(candidate)) {
            highest = std::max(highest, candidate.usage->load);
            stride = std::max(stride, stride_of(candidate));
        }
    }
    return highest - std::min(highest, stride);
}

Candidate* take_turns(std::span<Candidate> candidates) {
    const std::uint64_t least = least_load_of(candidates);
    const auto wear = [&](const Candidate& candidate) {
        return std::pair{std::max(candidate.usage->load, least), candidate.usage->last_choice};
    };
    Candidate* next = nullptr;
    for (Candidate& candidate : candidates) {
        if (is_left(candidate) && (next == nullptr || wear(candidate) < wear(*next))) {
            next = &candidate;
        }
    }
    remove_where(candidates, Step::turn, [&](const Candidate& each) { return &each != next; });
    return next;
}

}  // namespace

Candidate* choose(std::span<Candidate> candidates, const Policy& policy) {
    for (Candidate& candidate : candidates) {
        candidate.removed_by = candidate.is_superseded ? Step::superseded : Step::none;
    }
    remove_where(candidates, Step::no_channel,
                 [](const Candidate& each) { return each.usage == nullptr; });
    keep_best(candidates, Step::channel_rank, &Candidate::channel_rank);
    keep_best(candidates, Step::queue_rank, &Candidate::queue_rank);
    keep_best(candidates, Step::put_inhibited, &Candidate::allows_puts);
    if (policy.prefers_local) {
        keep_best(candidates, Step::local_instance, &Candidate::is_local);
    }
    keep_best(candidates, Step::suspended,
              [](const Candidate& each) { return !each.is_suspended; });
    keep_best(candidates, Step::channel_state,
              [](const Candidate& each) { return -static_cast<std::int32_t>(each.health); });
    keep_best_networks(candidates);
    keep_best(candidates, Step::channel_priority, &Candidate::channel_priority);
    keep_best(candidates, Step::queue_priority, &Candidate::queue_priority);
    keep_recently_used(candidates, policy.most_channels);
    return take_turns(candidates);
}

void note_choice(std::span<const Candidate> candidates, std::uint64_t number) {
    const auto chosen = std::ranges::find_if(candidates, is_left);
    chosen->usage->last_choice = number;
    // Messages that could go nowhere else do not cost a channel its share of those that could.
    if (std::ranges::count_if(candidates, is_eligible) == 1) {
        return;
    }
    const std::uint64_t least = least_load_of(candidates);
    for (const Candidate& candidate : candidates) {
        if (is_eligible(candidate)) {
            candidate.usage->load = std::max(candidate.usage->load, least);
        }
    }
    chosen->usage->load += stride_of(*chosen);
}

}  // namespace quoin::cluster
