#include "engine/topics/cluster_topics.hpp"

namespace quoin::engine {

void ClusterTopics::note_record(const cluster::ClusterName&, const cluster::Record&) {}

void ClusterTopics::declare_all() {}

}  // namespace quoin::engine
