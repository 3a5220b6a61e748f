// The proxy subscriptions of other members: what each wants to be sent.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cluster/record.hpp"
#include "engine/topics/pattern_tree.hpp"
#include "engine/topics/subscription.hpp"

namespace quoin::engine {

struct Core;

/// The name of the record that asks for a pattern. docs/protocol.md describes it.
std::string proxy_name_of(const TopicPattern& pattern);
/// Nothing if the name is malformed.
std::optional<TopicPattern> pattern_in_proxy_name(std::string_view name);

struct Proxy {
    /// It rises in the order in which they came.
    std::uint64_t number = 0;
    cluster::ClusterName cluster;
    cluster::Member owner;
    TopicPattern pattern;

    /// For a display.
    [[nodiscard]] Subscription as_subscription() const;
};

class Proxies {
public:
    explicit Proxies(Core& core) : core_(core) {}

    /// Gives the proxy if the record has made a new one.
    const Proxy* note(const cluster::ClusterName& cluster, const cluster::Record& record);

    /// These leave out those of a cluster that has been left, or of a member that has been
    /// replaced.
    [[nodiscard]] std::vector<const Proxy*> all() const;
    /// The oldest one of each member to which a publication on the topic is sent.
    [[nodiscard]] std::vector<const Proxy*> matching(std::string_view topic);

    /// The members that missed their last publication, as the log has told.
    std::set<QueueManagerName> missing_copies;

private:
    [[nodiscard]] bool is_in_force(const Proxy& proxy) const;

    Core& core_;
    std::map<std::pair<cluster::ClusterName, cluster::Key>, std::uint64_t> numbers_;
    std::map<std::uint64_t, Proxy> by_number_;
    PatternTree tree_;
    std::uint64_t last_number_ = 0;
};

}  // namespace quoin::engine
