// This queue manager's repositories, one for each cluster, kept in step with the store.
#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "cluster/repository.hpp"

namespace quoin::store {
class Transaction;
}

namespace quoin::engine {

struct Core;

class Repositories {
public:
    using All = std::map<cluster::ClusterName, cluster::Repository>;

    explicit Repositories(Core& core) : core_(core) {}

    Result<void> load();

    [[nodiscard]] const All& all() const { return all_; }
    [[nodiscard]] All& all() { return all_; }
    [[nodiscard]] cluster::Member self() const;

    /// Null unless this queue manager has a CLUSRCVR in the cluster.
    [[nodiscard]] cluster::Repository* joined(const cluster::ClusterName& name);
    [[nodiscard]] bool has_joined_any() const;
    /// Makes it if there is none.
    cluster::Repository& open(const cluster::ClusterName& name);

    /// The clusters that an object's CLUSTER or CLUSNL names, or the queue manager's REPOS or
    /// REPOSNL. In order, and each once.
    [[nodiscard]] std::vector<cluster::ClusterName> clusters_of(
        const objects::Definition& definition) const;

    /// Has the object known in those of `clusters` that have been joined, and in no other.
    void declare(cluster::Subject subject, std::string_view name,
                 std::span<const cluster::ClusterName> clusters,
                 const cluster::Attributes& attributes);
    /// The names that are declared in any cluster.
    [[nodiscard]] std::vector<std::string> declared(cluster::Subject subject) const;

    /// Adds all that has changed since the last call.
    void save_in(store::Transaction& transaction);

private:
    Core& core_;
    All all_;
};

/// Blank if its kind has no such attribute.
std::string_view text_if_any(const objects::Definition& definition, objects::Selector selector);

/// Whether it has a CLUSTER or a CLUSNL.
bool names_a_cluster(const objects::Definition& definition);

}  // namespace quoin::engine
