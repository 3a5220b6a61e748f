#include "engine/topics/audience.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

/// A subscriber at a higher level intercepts the publication, and may publish it again lower down.
void keep_highest_level(Audience& audience) {
    if (!audience.empty()) {
        const std::int32_t highest = std::ranges::max(audience, {}, &Subscription::level)->level();
        std::erase_if(audience, [&](const Subscription* each) { return each->level() < highest; });
    }
}

/// Of the subscriptions in one group, only the most specific receives a copy.
void keep_one_of_each_group(Audience& audience) {
    std::map<std::pair<QueueName, CorrelationId>, const Subscription*> chosen;
    const auto choice_for = [&](const Subscription* member) -> const Subscription*& {
        return chosen.try_emplace({member->destination(), member->correlation_id}, member)
            .first->second;
    };
    const auto precision = [](const Subscription* member) {
        return std::pair{member->pattern.is_literal(), member->pattern.root_depth()};
    };
    for (const Subscription* each : audience) {
        if (each->manner.is_grouped && precision(each) > precision(choice_for(each))) {
            choice_for(each) = each;
        }
    }
    std::erase_if(audience, [&](const Subscription* each) {
        return each->manner.is_grouped && choice_for(each) != each;
    });
}

}  // namespace

Audience audience_of(const Core& core, std::string_view topic, const Publication& publication,
                     std::int32_t level, absl::FunctionRef<bool(const Subscription&)> is_eligible) {
    Audience audience = core.topics->subscriptions.matching(topic);
    std::erase_if(audience, [&](const Subscription* each) {
        return each->is_on_request() || each->level() > level || !is_eligible(*each) ||
               !publication.is_for(*each);
    });
    keep_highest_level(audience);
    keep_one_of_each_group(audience);
    return audience;
}

Outcome<void> add_copies(Staging& staging, Publication& publication, Audience& audience) {
    for (Subscription*& subscription : audience) {
        const Outcome<bool> receives = publication.add_copy(staging, *subscription);
        if (!receives) {
            return failure_of(receives);
        }
        subscription = *receives ? subscription : nullptr;
    }
    std::erase(audience, nullptr);
    return {};
}

void count_copies(const Audience& audience, WallTime now) {
    for (Subscription* subscription : audience) {
        ++subscription->message_count;
        subscription->last_message_at = now;
    }
}

}  // namespace quoin::engine
