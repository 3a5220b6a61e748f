// Where one waiting message goes instead, if anywhere.

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/dead_letters.hpp"
#include "engine/opening.hpp"

namespace quoin::engine {
namespace {

/// As if it were being put now. A definition here may have come to have its name.
Outcome<void> add_as_addressed(Staging& staging, const message::Transmission& message) {
    return open_for_own_put(staging.core(), message.queue, message.queue_manager, Reach::cluster)
        .and_then([&](const std::unique_ptr<Handle>& handle) {
            if (handle->course) {
                handle->course->may_wait = false;
            }
            return handle->check_not_inhibited(MQIA_INHIBIT_PUT).and_then([&] {
                return staging.add(*handle, message.descriptor, message.data);
            });
        });
}

/// Blank if it cannot be read, and then any channel will do to lose it by.
cluster::ClusterName cluster_of_letter(const message::Transmission& message) {
    return cluster::decode_letter(message.data.view()).value_or(cluster::Letter{}).cluster;
}

}  // namespace

Reallocation::Fate Reallocation::add_unrouted(Staging& staging, Pass& pass,
                                              const message::Transmission& message) {
    const cluster::Name name{name_in({message.queue, message.queue_manager})};
    if (pass.staying.contains(name)) {
        return Fate::stays;
    }
    const Outcome<void> added = add_as_addressed(staging, message);
    if (added) {
        return Fate::leaves;
    }
    const Refusal& cause = added.error();
    const bool may_pass = cause.reason == Reason::q_full || cause.reason == Reason::put_inhibited;
    if (!may_pass && core_.clusters->enquiries.is_settled(name)) {
        if (add_undeliverable(staging, {message.queue, message.queue_manager, cause.reason},
                              message.descriptor, message.data)) {
            core_.diagnostics.warning(fmt::format(
                "AMQ9544W: Message {} waited for the cluster to say where {} is, and {}: {}",
                to_hex(message.descriptor.message_id.bytes), name.view(),
                asks_for_discard(message.descriptor) ? "is discarded, as MQRO_DISCARD_MSG asks"
                                                     : "goes to the dead-letter queue",
                cause.explanation));
            return Fate::leaves;
        }
        // ALTER QMGR has it looked at again.
        core_.diagnostics.warning(
            fmt::format("Messages for {} stay on {}, since no dead-letter queue takes them: {}",
                        name.view(), shared_transmission_queue, cause.explanation));
    } else if (may_pass) {
        retry_later();
    }
    pass.staying.insert(name);
    return Fate::stays;
}

std::optional<Passage> Reallocation::other_way(const ClusterLane& lane, Tie tie,
                                               const message::Transmission& message) const {
    Clusters& clusters = *core_.clusters;
    const Destination remote{message.queue, message.queue_manager};
    const auto health = lane.is_usable() ? std::optional{lane.health()} : std::nullopt;
    if (tie == Tie::queue || tie == Tie::manager) {
        return clusters.router.passage_better_than(
            health, tie == Tie::queue ? Destination{message.queue, {}} : remote);
    }
    const QueueManagerName member = lane.partner.empty() ? message.queue_manager : lane.partner;
    if (!lane.is_usable() && tie != Tie::letter && is_valid_name(member.view())) {
        // REFRESH CLUSTER may have forgotten it.
        clusters.enquiries.ask(cluster::Name{member.view()});
    }
    const ClusterLane* other = clusters.lanes.best_to(
        member, tie == Tie::letter ? cluster_of_letter(message) : cluster::ClusterName{});
    // It would overtake any that are in doubt.
    if (other == nullptr ||
        (health && (other->health() >= *health || clusters.lanes.is_in_doubt(lane)))) {
        return std::nullopt;
    }
    Outcome<Passage> passage = clusters.lanes.passage_by(*other, remote, tie);
    return passage ? std::optional{std::move(*passage)} : std::nullopt;
}

Reallocation::Fate Reallocation::add_elsewhere(Staging& staging, const Row& row, Tie tie,
                                               const message::Transmission& message) {
    Lanes& lanes = core_.clusters->lanes;
    if (row.second.empty()) {
        return add_unrouted(staging, passes_[row], message);
    }
    const ClusterLane& lane = lanes.note_message(row.second);
    std::optional<Passage> passage;
    if (lane.is_usable() && lane.queue != row.first) {
        if (auto own = lanes.passage_by(lane, {message.queue, message.queue_manager}, tie)) {
            passage = std::move(*own);
        }
    } else {
        passage = other_way(lane, tie, message);
    }
    if (passage && staging.add(std::move(*passage), message.descriptor, message.data)) {
        return Fate::leaves;
    }
    if (passage) {
        retry_later();
    } else if (!lane.is_usable() && tie == Tie::letter) {
        // If its reader comes back, it will be told everything again.
        return Fate::leaves;
    } else if (!lane.is_usable() && stranded_.insert(lane.channel).second) {
        core_.diagnostics.warning(fmt::format(
            "Messages for {} stay on {}, until a cluster has channel {} or another way there",
            message.queue_manager.view(), row.first.view(), lane.channel.view()));
    }
    return Fate::stays;
}

}  // namespace quoin::engine
