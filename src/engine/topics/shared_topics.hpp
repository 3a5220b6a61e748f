// The branches of the tree of topics that clusters share, and the definitions that make them so.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/record.hpp"
#include "engine/topics/pattern.hpp"

namespace quoin::engine {

struct Core;

class SharedTopics {
public:
    explicit SharedTopics(Core& core) : core_(core) {}

    /// Refuses a topic's or the queue manager's definition that would set PSCLUS(DISABLED) against
    /// a cluster topic.
    [[nodiscard]] Outcome<void> check(const objects::Definition& next) const;

    /// Tells the repositories of this queue manager's topics, and takes up the other members'.
    void review();

    [[nodiscard]] bool empty() const { return branches_.empty(); }

    /// Those of the nearest cluster topic at or above it. Valid until the next review.
    [[nodiscard]] std::span<const cluster::ClusterName> clusters_of(std::string_view topic) const;

    /// Those in which a publication could be made that a subscription with this pattern receives.
    [[nodiscard]] std::vector<cluster::ClusterName> clusters_for(const TopicPattern& pattern) const;

private:
    struct Hosted {
        objects::Definition definition;
        QueueManagerName host;
        cluster::ClusterName cluster;
    };

    [[nodiscard]] bool is_enabled() const;
    void declare_own();
    [[nodiscard]] std::vector<Hosted> gather() const;
    static std::set<std::string> conflicts_among(std::span<const Hosted> topics);
    void adopt(std::span<const Hosted> topics);
    void warn_of(std::set<std::string> faults);

    Core& core_;
    /// By topic string. Each has its clusters in order.
    std::map<std::string, std::vector<cluster::ClusterName>, std::less<>> branches_;
    /// What the log has told of, and is still so.
    std::set<std::string> faults_;
};

}  // namespace quoin::engine
