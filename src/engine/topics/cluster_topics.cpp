#include "engine/topics/cluster_topics.hpp"

#include "engine/topics/catching_up.hpp"

namespace quoin::engine {

void ClusterTopics::note_record(const cluster::ClusterName& cluster,
                                const cluster::Record& record) {
    if (record.key.subject != cluster::Subject::subscription) {
        return;
    }
    // No topic is shared yet while a start loads the proxies, which were served when they came.
    if (const Proxy* added = proxies.note(cluster, record); added != nullptr && !shared.empty()) {
        core_.runtime.soon([&core = core_, proxy = *added] { send_retained(core, proxy); });
    }
}

void ClusterTopics::declare_all() {
    shared.review();
    interests.review_all();
}

}  // namespace quoin::engine
