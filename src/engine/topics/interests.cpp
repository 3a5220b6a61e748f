#include "engine/topics/interests.hpp"

#include <algorithm>
#include <utility>

#include "engine/clustering/clusters.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {

void Interests::review(Subscription& subscription) {
    const bool needs_record = !subscription.is_removed && !core_.topics->cluster.shared.empty() &&
                              subscription.listens_to_cluster() &&
                              !is_covered(subscription.pattern);
    if (needs_record && !subscription.has_proxy) {
        subscription.has_proxy = add(subscription.pattern);
    } else if (!needs_record && std::exchange(subscription.has_proxy, false)) {
        remove(subscription.pattern);
    }
}

void Interests::review_all() {
    counts_.clear();
    forced_.clear();
    const TopicObjects& known = core_.topics->objects;
    for (const std::string& topic : known.strings()) {
        if (known.at(topic)->integer(MQIA_PROXY_SUB) == MQTA_PROXY_SUB_FORCE) {
            force(topic);
        }
    }
    for (const auto& [number, subscription] : core_.topics->subscriptions.all()) {
        subscription->has_proxy = false;
        review(*subscription);
    }
    for (const std::string& name :
         core_.clusters->repositories.declared(cluster::Subject::subscription)) {
        if (!counts_.contains(name)) {
            withdraw(name);
        }
    }
}

/// No letter is drafted between the two steps, so no member sees a gap.
void Interests::reissue() {
    for (const auto& [name, count] : counts_) {
        withdraw(name);
    }
    review_all();
}

void Interests::force(const std::string& topic) {
    TopicPattern pattern =
        TopicPattern::parse(topic.empty() ? "#" : topic + "/#", Wildcards::levels).value();
    if (!is_covered(pattern) && add(pattern)) {
        forced_.push_back(std::move(pattern));
    }
}

bool Interests::is_covered(const TopicPattern& pattern) const {
    return std::ranges::any_of(forced_, [&](const TopicPattern& forced) {
        return forced.matches(pattern.root()) &&
               !core_.topics->objects.rules_for(pattern.root()).blocks(forced);
    });
}

/// Says whether any cluster is concerned.
bool Interests::add(const TopicPattern& pattern) {
    std::string name = proxy_name_of(pattern);
    if (const auto known = counts_.find(name); known != counts_.end()) {
        ++known->second;
        return true;
    }
    const auto clusters = core_.topics->cluster.shared.clusters_for(pattern);
    if (clusters.empty()) {
        return false;
    }
    core_.clusters->repositories.declare(cluster::Subject::subscription, name, clusters, {});
    counts_.emplace(std::move(name), 1);
    return true;
}

void Interests::remove(const TopicPattern& pattern) {
    const auto known = counts_.find(proxy_name_of(pattern));
    if (--known->second == 0) {
        withdraw(known->first);
        counts_.erase(known);
    }
}

void Interests::withdraw(const std::string& name) {
    core_.clusters->repositories.declare(cluster::Subject::subscription, name, {}, {});
}

}  // namespace quoin::engine
