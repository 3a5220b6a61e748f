// The cluster-sender channels as the engine sees them: where each leads, which queue its messages
// wait on, and how it is faring. It has the driver start those that have work.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cluster/table.hpp"
#include "cluster/workload.hpp"
#include "engine/clustering/channels.hpp"
#include "engine/clustering/passage.hpp"

namespace quoin::engine {

struct Core;

struct ClusterLane {
    ChannelName channel;
    /// Blank until a CLUSSDR that is defined here has reached someone.
    QueueManagerName partner;
    /// The clusters of that CLUSSDR, if there is one.
    std::vector<cluster::ClusterName> defined_for;
    /// Those in which the partner has a CLUSRCVR of the name.
    std::vector<cluster::ClusterName> advertised_in;
    /// Of that CLUSRCVR, or else of the CLUSSDR.
    cluster::Attributes attributes;

    QueueName queue{shared_transmission_queue};
    Condition condition = Condition::idle;
    /// When it last began to run.
    SteadyTime reached;
    cluster::Usage usage;
    /// Shared with each unit of work that has put a message for it.
    std::shared_ptr<const void> token = std::make_shared<bool>();
    std::optional<SteadyTime> last_hastened;

    /// If not, it is here only for the messages that still bear its name.
    [[nodiscard]] bool is_usable() const { return !advertised_in.empty() || !defined_for.empty(); }
    [[nodiscard]] bool serves(const cluster::ClusterName& cluster) const;
    [[nodiscard]] cluster::Health health() const;
};

bool is_for_transmission(const Queue& queue);

/// Refuses one that is missing, or does not allow puts.
Outcome<QueueReference> transmission_queue_called(const Core& core, const QueueName& name);

class Lanes {
public:
    using All = std::map<ChannelName, ClusterLane>;

    explicit Lanes(Core& core) : core_(core) {}

    /// Takes up which queue each has, and the names that the messages there bear.
    void load();
    void drive_with(ChannelDriver* driver);
    [[nodiscard]] bool is_driven() const { return driver_ != nullptr; }

    /// A channel's record or definition has changed, or a transmission queue's.
    void note_change() { is_stale_ = true; }

    // These bring the lanes up to date first. A pointer is valid until the next change.

    const All& all();
    ClusterLane* find(const ChannelName& channel);
    /// The healthiest, then the one with the highest NETPRTY, and else always the same. A blank
    /// cluster stands for any.
    ClusterLane* best_to(const QueueManagerName& member, const cluster::ClusterName& cluster);

    /// The way by this lane, unless its queue is missing or refuses puts.
    [[nodiscard]] Outcome<Passage> passage_by(const ClusterLane& lane, const Destination& remote,
                                              Tie tie) const;
    /// Why a CLUSSDR that is defined here gives the cluster nothing, or else nothing.
    [[nodiscard]] std::string fault_of(const ClusterLane& lane,
                                       const cluster::ClusterName& cluster) const;
    [[nodiscard]] ClusterSender sender_of(const ClusterLane& lane) const;
    [[nodiscard]] bool is_in_doubt(const ClusterLane& lane) const;

    /// A message that bears the channel's name has become available.
    const ClusterLane& note_message(const ChannelName& channel);
    void note_condition(const ChannelName& channel, Condition condition);
    /// Has those that may lead to the member try now, if they are retrying.
    void hasten(const QueueManagerName& member);

    /// Gives the driver its orders.
    void drive();

private:
    struct Claim;
    using Claims = std::map<ChannelName, Claim>;

    // lanes.cpp
    ClusterLane& lane_of(const ChannelName& channel);
    [[nodiscard]] bool has_messages(const ClusterLane& lane) const;
    [[nodiscard]] bool is_clear(const ClusterLane& lane) const;

    // charting.cpp: which lanes there are.
    void bring_up_to_date();
    [[nodiscard]] Claims claims_of_definitions() const;
    void add_claims_of_records(Claims& claims);
    void follow(ClusterLane& lane, Claim claim);

    // switching.cpp: which queue each has.
    void switch_queues();
    [[nodiscard]] QueueReference queue_wanted_by(const ChannelName& channel,
                                                 std::span<const QueueReference> dedicated);
    void assign(ClusterLane& lane, const QueueName& queue);

    Core& core_;
    ChannelDriver* driver_ = nullptr;
    All all_;
    std::multimap<QueueManagerName, ClusterLane*> by_partner_;
    /// For `drive`.
    std::set<ChannelName> to_retire_;
    std::set<ChannelName> to_hasten_;
    std::set<ChannelName> to_start_;
    /// What the log has told of, and is still so.
    std::set<std::string> conflicts_;
    bool is_stale_ = true;
    bool is_switch_due_ = false;
    bool is_switch_arranged_ = false;
};

}  // namespace quoin::engine
