// Publish and subscribe across a cluster. forwarding.hpp moves the publications.
#pragma once

#include "cluster/record.hpp"
#include "engine/topics/interests.hpp"
#include "engine/topics/proxies.hpp"
#include "engine/topics/shared_topics.hpp"

namespace quoin::engine {

struct Core;

class ClusterTopics {
public:
    explicit ClusterTopics(Core& core)
        : shared(core), interests(core), proxies(core), core_(core) {}

    /// A topic's or a subscription's record has come, changed or gone, or a start has loaded it. It
    /// may be this queue manager's own. No repository may be changed from within this.
    void note_record(const cluster::ClusterName& cluster, const cluster::Record& record);

    /// Brings what is declared into line with the topics and subscriptions that there are. It runs
    /// at a start, after a change to a topic, a namelist, a channel or the queue manager, and after
    /// a topic's or a channel's record has come. It never runs where no cluster has been defined.
    void declare_all();

    SharedTopics shared;
    Interests interests;
    Proxies proxies;

private:
    Core& core_;
};

}  // namespace quoin::engine
