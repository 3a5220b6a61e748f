// What an administrator can see of clusters, and do to them. A change takes effect at once; confirm
// it from QueueManager::when_durable. Engine thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "cluster/workload.hpp"
#include "engine/requests.hpp"

namespace quoin::engine {

struct Core;

/// A record that has not been withdrawn, this queue manager's own or another's.
struct KnownRecord {
    cluster::ClusterName cluster;
    cluster::Record record;
    /// When this version came: CLUSDATE and CLUSTIME.
    WallTime updated;
    bool is_own = false;
    /// A newer queue manager has its owner's name.
    bool is_superseded = false;
};

struct ClusterSummary {
    cluster::ClusterName name;
    bool is_member = false;
    bool is_full = false;
    bool is_suspended = false;
    bool is_suspended_by_force = false;
    /// The full repositories that it uses.
    std::vector<QueueManagerName> repositories;
    /// Withdrawn ones too.
    std::size_t record_count = 0;
    /// The names that it has asked about, and those that others have asked it about.
    std::size_t question_count = 0;
    std::size_t interest_count = 0;
};

/// Repository traffic since the queue manager started.
struct ClusterTraffic {
    std::int64_t letters_sent = 0;
    std::int64_t bytes_sent = 0;
    std::int64_t letters_read = 0;
};

/// Where a put would go now, and why.
struct RouteExplanation {
    /// The definitions here that the name leads through, from the first on.
    std::vector<QueueName> passed;
    /// What it comes to. With no candidates, this is no matter for a cluster.
    Destination destination;
    /// The local or transmission queue that would take the message.
    QueueName queue;
    /// An MQBND_ value: the DEFBIND that applies.
    std::int32_t binding = MQBND_BIND_ON_OPEN;
    /// The one that was not removed is the choice. Their `usage` is null.
    std::vector<cluster::Candidate> candidates;
    /// What an open or a put would be refused with.
    std::optional<Refusal> refusal;
};

class ClusterConsole {
public:
    explicit ClusterConsole(Core& core) : core_(core) {}

    /// In order of cluster and then of name. It asks no repository.
    [[nodiscard]] std::vector<KnownRecord> records(cluster::Subject subject,
                                                   std::string_view prefix = {}) const;
    /// Of each cluster that it is in, has a CLUSSDR for, or still remembers.
    [[nodiscard]] std::vector<ClusterSummary> summaries() const;
    [[nodiscard]] ClusterTraffic traffic() const;

    /// The clusters that an object's CLUSTER or CLUSNL names, or the queue manager's REPOS or
    /// REPOSNL.
    [[nodiscard]] std::vector<cluster::ClusterName> clusters_of(
        const objects::Definition& definition) const;

    /// Asks the repositories first, as an open would. It uses up no candidate's turn.
    void explain_route(const Destination& destination, Callback<RouteExplanation> done);

    /// Sends the other members this one's proxy subscriptions again.
    void refresh_proxies();

    // Refusal: `unknown_object_name`, if no channel here has ever been in the cluster.

    Outcome<void> suspend(const cluster::ClusterName& cluster, bool is_suspended,
                          bool is_forced = false);

    /// Refusal: `object_type_error` for REPOS(YES) at a full repository.
    Outcome<void> refresh(const cluster::ClusterName& cluster, bool forgets_repositories);

    /// One of the member's name and identifier is blank. Refusals: `object_type_error` unless this
    /// is a full repository; `unknown_remote_q_mgr` if there is no such member; `object_in_use` if
    /// several have the name, or it is this one.
    Outcome<void> expel(const cluster::ClusterName& cluster, const cluster::Member& member,
                        bool removes_queues);

private:
    Core& core_;
};

}  // namespace quoin::engine
