#include "engine/topics/proxies.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/topics/publication_header.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

constexpr std::string_view by_levels = "T:";
constexpr std::string_view by_characters = "C:";

}  // namespace

std::string proxy_name_of(const TopicPattern& pattern) {
    return std::string{pattern.wildcards() == Wildcards::levels ? by_levels : by_characters} +
           pattern.text();
}

std::optional<TopicPattern> pattern_in_proxy_name(std::string_view name) {
    const bool is_by_levels = name.starts_with(by_levels);
    if ((!is_by_levels && !name.starts_with(by_characters)) || name.size() == by_levels.size() ||
        name.find('\0') != std::string_view::npos) {
        return std::nullopt;
    }
    Outcome<TopicPattern> pattern =
        TopicPattern::parse(std::string{name.substr(by_levels.size())},
                            is_by_levels ? Wildcards::levels : Wildcards::characters);
    return pattern ? std::optional{std::move(*pattern)} : std::nullopt;
}

Subscription Proxy::as_subscription() const {
    objects::Definition definition{
        objects::Kind::subscription,
        fmt::format("SYSTEM.PROXY.{} {} {}", owner.name.view(), cluster.view(), pattern.text())};
    definition.set(MQBACF_SUB_ID, fmt::format("{:048X}", number));
    definition.set(MQIACF_SUB_TYPE, MQSUBTYPE_PROXY);
    definition.set(MQCA_TOPIC_STRING, pattern.text());
    definition.set(MQIACF_WILDCARD_SCHEMA,
                   pattern.wildcards() == Wildcards::levels ? MQWS_TOPIC : MQWS_CHAR);
    definition.set(MQCACF_DESTINATION, std::string{PublicationHeader::queue_name});
    definition.set(MQCACF_DESTINATION_Q_MGR, std::string{owner.name.view()});
    return {.definition = std::move(definition), .pattern = pattern};
}

const Proxy* Proxies::note(const cluster::ClusterName& cluster, const cluster::Record& record) {
    const std::pair key{cluster, record.key};
    const auto known = numbers_.find(key);
    if (known != numbers_.end() && record.is_withdrawn) {
        tree_.erase(by_number_.at(known->second).pattern, known->second);
        by_number_.erase(known->second);
        numbers_.erase(known);
        return nullptr;
    }
    if (known != numbers_.end() || record.is_withdrawn || record.key.owner.name == core_.name) {
        return nullptr;
    }
    std::optional<TopicPattern> pattern = pattern_in_proxy_name(record.key.name);
    if (!pattern) {
        core_.diagnostics.warning(
            fmt::format("A proxy subscription of {} in cluster {} is malformed, and is ignored",
                        record.key.owner.name.view(), cluster.view()));
        return nullptr;
    }
    const std::uint64_t number = ++last_number_;
    numbers_.emplace(key, number);
    const Proxy& added =
        by_number_.emplace(number, Proxy{number, cluster, record.key.owner, std::move(*pattern)})
            .first->second;
    tree_.insert(added.pattern, number);
    return &added;
}

bool Proxies::is_in_force(const Proxy& proxy) const {
    const cluster::Repository* repository = core_.clusters->repositories.joined(proxy.cluster);
    return repository != nullptr && !repository->is_superseded(proxy.owner);
}

std::vector<const Proxy*> Proxies::all() const {
    std::vector<const Proxy*> found;
    for (const auto& [number, proxy] : by_number_) {
        if (is_in_force(proxy)) {
            found.push_back(&proxy);
        }
    }
    return found;
}

std::vector<const Proxy*> Proxies::matching(std::string_view topic) {
    const auto clusters = core_.topics->cluster.shared.clusters_of(topic);
    if (clusters.empty()) {
        return {};
    }
    const TopicRules rules = core_.topics->objects.rules_for(topic);
    if (rules.is_local(MQIA_PUB_SCOPE)) {
        return {};
    }
    std::vector<const Proxy*> found;
    std::set<QueueManagerName> members;
    for (const PatternTree::Key number : tree_.matching(topic)) {
        const Proxy& proxy = by_number_.at(number);
        if (std::ranges::binary_search(clusters, proxy.cluster) && !rules.blocks(proxy.pattern) &&
            is_in_force(proxy) && members.insert(proxy.owner.name).second) {
            found.push_back(&proxy);
        }
    }
    return found;
}

}  // namespace quoin::engine
