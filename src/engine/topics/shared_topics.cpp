#include "engine/topics/shared_topics.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using cluster::ClusterName;
using cluster::Subject;
using objects::Definition;
using objects::Family;
using objects::Kind;

/// The keyword of the first attribute in which two definitions of one topic ought to agree, and do
/// not. Empty if there is none.
std::string_view disagreement_of(const Definition& one, const Definition& other) {
    constexpr objects::Selector free_to_differ[] = {MQCA_TOPIC_DESC, MQCA_CLUSTER_NAME,
                                                    MQCA_CLUSTER_NAMELIST, MQIA_INHIBIT_PUB};
    for (const objects::Attribute& attribute : objects::attributes_of(Kind::topic)) {
        if (attribute.access == objects::Access::settable &&
            std::ranges::count(free_to_differ, attribute.selector) == 0 &&
            one.value(attribute.selector) != other.value(attribute.selector)) {
            return attribute.keyword;
        }
    }
    return {};
}

void add_in_order(std::vector<ClusterName>& names, const ClusterName& name) {
    const auto place = std::ranges::lower_bound(names, name);
    if (place == names.end() || *place != name) {
        names.insert(place, name);
    }
}

}  // namespace

bool SharedTopics::is_enabled() const {
    return core_.attribute(MQIA_PUBSUB_CLUSTER) == MQPSCLUS_ENABLED;
}

Outcome<void> SharedTopics::check(const Definition& next) const {
    if (next.kind() == Kind::topic && names_a_cluster(next) && !is_enabled()) {
        const Definition* old = core_.directory.find(Family::topic, next.name());
        if (old == nullptr || !names_a_cluster(*old)) {
            return refuse(Reason::pubsub_inhibited,
                          "the queue manager has PSCLUS(DISABLED); allow cluster topics with ALTER "
                          "QMGR PSCLUS(ENABLED)");
        }
    }
    if (next.kind() == Kind::queue_manager && !branches_.empty() &&
        next.integer(MQIA_PUBSUB_CLUSTER) == MQPSCLUS_DISABLED) {
        return refuse(Reason::pubsub_inhibited,
                      "PSCLUS cannot be DISABLED while there are cluster topics; DISPLAY "
                      "TCLUSTER(*) shows them");
    }
    return {};
}

void SharedTopics::review() {
    declare_own();
    std::vector<Hosted> topics = gather();
    std::set<std::string> faults;
    if (!is_enabled()) {
        for (const Hosted& topic : std::exchange(topics, {})) {
            faults.insert(fmt::format(
                "Cluster topic {} of {} is ignored, since this queue manager has PSCLUS(DISABLED)",
                topic.definition.name(), topic.host.view()));
        }
    }
    faults.merge(conflicts_among(topics));
    warn_of(std::move(faults));
    branches_.clear();
    for (const Hosted& topic : topics) {
        add_in_order(branches_[std::string{topic.definition.text(MQCA_TOPIC_STRING)}],
                     topic.cluster);
    }
    adopt(topics);
}

void SharedTopics::declare_own() {
    Repositories& repositories = core_.clusters->repositories;
    std::set<std::string_view> shared;
    for (const auto& [text, topic] : core_.topics->objects.by_string()) {
        if (is_enabled() && names_a_cluster(topic)) {
            shared.insert(topic.name());
            // Only the directory's copy has the time of the last change.
            const Definition* stored = core_.directory.find(objects::Family::topic, topic.name());
            repositories.declare(Subject::topic, topic.name(), repositories.clusters_of(topic),
                                 cluster::Attributes::of(stored != nullptr ? *stored : topic));
        }
    }
    for (const std::string& name : repositories.declared(Subject::topic)) {
        if (!shared.contains(name)) {
            repositories.declare(Subject::topic, name, {}, {});
        }
    }
}

/// In order of preference, which is the same at every member.
std::vector<SharedTopics::Hosted> SharedTopics::gather() const {
    std::vector<Hosted> topics;
    for (const auto& [name, repository] : core_.clusters->repositories.all()) {
        for (const cluster::Entry* entry : repository.table().starting_with(Subject::topic, {})) {
            const cluster::Key& key = entry->record.key;
            Definition topic{Kind::topic, key.name};
            entry->record.attributes.apply_to(topic);
            if (repository.standing().is_member && !repository.is_superseded(key.owner) &&
                has_place_in_tree(topic)) {
                topics.push_back({std::move(topic), key.owner.name, name});
            }
        }
    }
    std::ranges::sort(topics, {}, [](const Hosted& topic) {
        return std::tuple{topic.host, topic.definition.name(), topic.cluster};
    });
    return topics;
}

std::set<std::string> SharedTopics::conflicts_among(std::span<const Hosted> topics) {
    std::set<std::string> conflicts;
    std::map<std::string_view, const Hosted*> by_name;
    std::map<std::string_view, const Hosted*> by_string;
    for (const Hosted& topic : topics) {
        const Definition& definition = topic.definition;
        for (const Hosted* first :
             {by_name.try_emplace(definition.name(), &topic).first->second,
              by_string.try_emplace(definition.text(MQCA_TOPIC_STRING), &topic).first->second}) {
            if (const auto keyword = disagreement_of(first->definition, definition);
                !keyword.empty()) {
                conflicts.insert(fmt::format(
                    "Cluster topics {} of {} and {} of {} differ in {}. A member that has neither "
                    "uses the first; make them agree, or delete one",
                    first->definition.name(), first->host.view(), definition.name(),
                    topic.host.view(), keyword));
            }
        }
    }
    return conflicts;
}

void SharedTopics::adopt(std::span<const Hosted> topics) {
    TopicObjects& known = core_.topics->objects;
    known.forget_adopted();
    for (const Hosted& topic : topics) {
        known.adopt(topic.definition);
    }
}

void SharedTopics::warn_of(std::set<std::string> faults) {
    for (const std::string& fault : faults) {
        if (!faults_.contains(fault)) {
            core_.diagnostics.warning(fault);
        }
    }
    faults_ = std::move(faults);
}

std::span<const ClusterName> SharedTopics::clusters_of(std::string_view topic) const {
    while (!branches_.empty()) {
        if (const auto found = branches_.find(topic); found != branches_.end()) {
            return found->second;
        }
        if (topic.empty()) {
            break;
        }
        const std::size_t slash = topic.rfind('/');
        topic = topic.substr(0, slash == std::string_view::npos ? 0 : slash);
    }
    return {};
}

std::vector<ClusterName> SharedTopics::clusters_for(const TopicPattern& pattern) const {
    const TopicObjects& known = core_.topics->objects;
    const std::string_view root = pattern.root();
    if (empty() || known.rules_for(root).is_local(MQIA_SUB_SCOPE)) {
        return {};
    }
    const std::span<const ClusterName> above = clusters_of(root);
    std::vector<ClusterName> found{above.begin(), above.end()};
    for (auto next = branches_.lower_bound(root);
         !pattern.is_literal() && next != branches_.end() && next->first.starts_with(root);
         ++next) {
        const auto& [branch, clusters] = *next;
        if (pattern.reaches(branch) && !known.rules_for(branch).blocks(pattern)) {
            for (const ClusterName& name : clusters) {
                add_in_order(found, name);
            }
        }
    }
    return found;
}

}  // namespace quoin::engine
