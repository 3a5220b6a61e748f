// Where one waiting message goes instead, if anywhere.

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/dead_letters.hpp"
#include "engine/opening.hpp"

namespace quoin::engine {
namespace {

/// Whoever may put to the transmission queue can write such a message by hand, and must gain no
/// more by that than a way to the cluster.
Outcome<void> check_leads_away(const Core& core, const Handle& handle, std::string_view name) {
    if (handle.course ? handle.course->name() == name
                      : handle.remote && !core.directory.find_queue(name)) {
        return {};
    }
    return refuse(
        Reason::not_authorized,
        fmt::format("{} is this queue manager's own, and the message was for a cluster", name));
}

Outcome<void> add_as_addressed(Staging& staging, const message::Transmission& message) {
    Core& core = staging.core();
    return open_for_own_put(core, message.queue, message.queue_manager, Reach::cluster)
        .and_then([&](const std::unique_ptr<Handle>& handle) {
            if (handle->course) {
                handle->course->may_wait = false;
            }
            return check_leads_away(core, *handle, name_in({message.queue, message.queue_manager}))
                .and_then([&] { return handle->check_not_inhibited(MQIA_INHIBIT_PUT); })
                .and_then([&] { return staging.add(*handle, message.descriptor, message.data); });
        });
}

bool add_as_undeliverable(Staging& staging, const message::Transmission& message,
                          const Refusal& cause) {
    const Outcome<void> kept =
        add_undeliverable(staging, {message.queue, message.queue_manager, cause.reason},
                          message.descriptor, message.data);
    const char* fate = !kept ? "stays there, since no dead-letter queue takes it"
                       : asks_for_discard(message.descriptor)
                           ? "is discarded, as MQRO_DISCARD_MSG asks"
                           : "goes to the dead-letter queue";
    staging.core().diagnostics.warning(fmt::format(
        "AMQ9544W: Message {} waited on {} for the cluster to say where {} is, and {}: {}",
        to_hex(message.descriptor.message_id.bytes), shared_transmission_queue,
        name_in({message.queue, message.queue_manager}), fate, cause.explanation));
    return kept.has_value();
}

/// Blank if it cannot be read, and then any channel will do to lose it by.
cluster::ClusterName cluster_of_letter(const message::Transmission& message) {
    return cluster::decode_letter(message.data.view()).value_or(cluster::Letter{}).cluster;
}

bool is_bound(Tie tie) {
    return tie == Tie::member || tie == Tie::letter;
}

/// Any other is better than a lane that has gone.
std::optional<cluster::Health> health_to_beat(const ClusterLane& lane) {
    return lane.is_usable() ? std::optional{lane.health()} : std::nullopt;
}

bool has_left(const ClusterLane& lane, const QueueName& queue) {
    return lane.is_usable() && lane.queue != queue;
}

}  // namespace

bool Reallocation::may_be_granted(const Row& row, const Wish& wish) const {
    Clusters& clusters = *core_.clusters;
    const ClusterLane* lane = clusters.lanes.find(row.second);
    if (lane == nullptr) {
        return clusters.enquiries.is_settled(wish.name) ||
               clusters.router.has_better_than(std::nullopt, wish.sought());
    }
    if (has_left(*lane, row.first) || (!lane->is_usable() && !stranded_.contains(lane->channel))) {
        return true;
    }
    return is_bound(wish.tie)
               ? other_lane(*lane, wish, {}) != nullptr
               : clusters.router.has_better_than(health_to_beat(*lane), wish.sought());
}

/// A healthier one to the member that a message is bound to, or null.
const ClusterLane* Reallocation::other_lane(const ClusterLane& lane, const Wish& wish,
                                            const cluster::ClusterName& cluster) const {
    Clusters& clusters = *core_.clusters;
    if (!lane.is_usable() && wish.tie != Tie::letter && is_valid_name(wish.name.view())) {
        // REFRESH CLUSTER may have forgotten it.
        clusters.enquiries.ask(wish.name);
    }
    const ClusterLane* other = clusters.lanes.best_to(wish.sought().queue_manager, cluster);
    // It must not overtake any that are in doubt.
    const bool is_better = other != nullptr &&
                           (!lane.is_usable() ||
                            (other->health() < lane.health() && !clusters.lanes.is_in_doubt(lane)));
    return is_better ? other : nullptr;
}

std::optional<Passage> Reallocation::other_way(const Row& row, const ClusterLane& lane,
                                               const Wish& wish,
                                               const message::Transmission& message) const {
    Clusters& clusters = *core_.clusters;
    const Destination remote{message.queue, message.queue_manager};
    const ClusterLane* other = &lane;
    if (!has_left(lane, row.first)) {
        if (!is_bound(wish.tie)) {
            return clusters.router.passage_better_than(
                health_to_beat(lane), {message.queue, wish.sought().queue_manager});
        }
        other = other_lane(
            lane, wish,
            wish.tie == Tie::letter ? cluster_of_letter(message) : cluster::ClusterName{});
    }
    if (other == nullptr) {
        return std::nullopt;
    }
    Outcome<Passage> passage = clusters.lanes.passage_by(*other, remote, wish.tie);
    return passage ? std::optional{std::move(*passage)} : std::nullopt;
}

bool Reallocation::add_elsewhere(Staging& staging, const Row& row, Tie tie,
                                 const message::Transmission& message) {
    const ClusterLane& lane = core_.clusters->lanes.note_message(row.second);
    const QueueManagerName& member =
        is_bound(tie) && !lane.partner.empty() ? lane.partner : message.queue_manager;
    const Wish wish =
        Wish::of(tie, {message.queue, tie == Tie::queue ? QueueManagerName{} : member});
    if (backlogs_[row].wishes.contains(wish)) {
        return false;  // It would overtake one that has had to stay.
    }
    if (std::optional<Passage> passage = other_way(row, lane, wish, message)) {
        if (staging.add(std::move(*passage), message.descriptor, message.data)) {
            return true;
        }
        retry_later();
    } else if (lane.is_usable()) {
        stranded_.erase(lane.channel);
    } else if (tie == Tie::letter) {
        // If its reader comes back, it will be told everything again.
        return true;
    } else if (stranded_.insert(lane.channel).second) {
        core_.diagnostics.warning(fmt::format(
            "Messages for {} stay on {}, until a cluster has channel {} or another way there",
            wish.name.view(), row.first.view(), lane.channel.view()));
    }
    backlogs_[row].wishes.insert(wish);
    return false;
}

bool Reallocation::add_held(Staging& staging, const message::Transmission& message) {
    const Wish wish = Wish::of({}, {message.queue, message.queue_manager});
    std::set<Wish>& wishes = backlogs_[held_row()].wishes;
    if (wishes.contains(wish)) {
        return false;
    }
    // Some instances may be known a moment before the rest, and would be given every message.
    if (Router& router = core_.clusters->router;
        router.has_better_than(std::nullopt, wish.sought()) && router.should_wait(wish.sought())) {
        retry_later();
        wishes.insert(wish);
        return false;
    }
    const Outcome<void> added = add_as_addressed(staging, message);
    if (added) {
        return true;
    }
    const Refusal& cause = added.error();
    const bool may_pass = cause.reason == Reason::q_full || cause.reason == Reason::put_inhibited ||
                          cause.reason == Reason::q_space_not_available;
    if (may_pass) {
        retry_later();
    } else if (cause.reason != Reason::cluster_resolution_error ||
               core_.clusters->enquiries.is_settled(wish.name)) {
        // If even that fails it stays, but holds up no other.
        return add_as_undeliverable(staging, message, cause);
    }
    wishes.insert(wish);
    return false;
}

}  // namespace quoin::engine
