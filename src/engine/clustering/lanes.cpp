#include "engine/clustering/lanes.hpp"

#include <algorithm>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"
#include "engine/transit/ledger.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;

constexpr std::chrono::seconds least_between_hastenings{1};
constexpr std::chrono::seconds time_for_first_answer{2};

/// A batch in doubt is on no queue, so nothing else would find the way that REFRESH CLUSTER forgot.
void ask_about_partners_in_doubt(Core& core) {
    for (const SavedChannel& saved : core.ledger->all()) {
        const QueueReference queue =
            saved.doubt ? core.directory.find_queue(saved.queue.view()) : nullptr;
        if (queue && queue->serves_cluster && is_valid_name(saved.partner.view())) {
            core.clusters->enquiries.ask(cluster::Name{saved.partner.view()});
        }
    }
}

}  // namespace

cluster::Health ClusterLane::health() const {
    if (condition == Condition::stopped || !is_usable()) {
        return cluster::Health::stopped;
    }
    return condition == Condition::retrying ? cluster::Health::retrying : cluster::Health::ready;
}

bool ClusterLane::serves(const cluster::ClusterName& cluster) const {
    return std::ranges::count(advertised_in, cluster) + std::ranges::count(defined_for, cluster) >
           0;
}

void Lanes::drive_with(ChannelDriver* driver) {
    driver_ = driver;
    for (const auto& [channel, lane] : all_) {
        to_start_.insert(channel);
    }
    if (driver != nullptr && core_.clusters->declarations.is_concerned()) {
        core_.clusters->stir();
    }
}

const Lanes::All& Lanes::all() {
    bring_up_to_date();
    return all_;
}

ClusterLane* Lanes::find(const ChannelName& channel) {
    bring_up_to_date();
    const auto found = all_.find(channel);
    return found == all_.end() ? nullptr : &found->second;
}

ClusterLane& Lanes::lane_of(const ChannelName& channel) {
    const auto [place, is_new] = all_.try_emplace(channel);
    if (is_new) {
        place->second.channel = channel;
        if (core_.directory.find(objects::Family::channel_status, channel.view()) != nullptr) {
            place->second.condition = Condition::stopped;
        }
    }
    return place->second;
}

ClusterLane* Lanes::best_to(const QueueManagerName& member, const cluster::ClusterName& cluster) {
    bring_up_to_date();
    const auto demerit = [](const ClusterLane* lane) {
        return std::pair{lane->health(),
                         -std::int64_t{lane->attributes.integer(MQIACH_NETWORK_PRIORITY, 0)}};
    };
    ClusterLane* best = nullptr;
    for (auto [next, end] = by_partner_.equal_range(member); next != end; ++next) {
        if ((cluster.empty() || next->second->serves(cluster)) &&
            (best == nullptr || demerit(next->second) < demerit(best))) {
            best = next->second;
        }
    }
    return best;
}

Outcome<Passage> Lanes::passage_by(const ClusterLane& lane, const Destination& remote,
                                   Tie tie) const {
    return transmission_queue_called(core_, lane.queue).map([&](QueueReference queue) {
        return Passage{std::move(queue), remote, {lane.channel, tie}, lane.token};
    });
}

std::string Lanes::fault_of(const ClusterLane& lane, const cluster::ClusterName& cluster) const {
    const cluster::Repository& repository = core_.clusters->repositories.open(cluster);
    if (lane.partner.empty()) {
        return {};
    }
    if (!repository.standing().is_member) {
        return fmt::format("AMQ9419E: {} has no CLUSRCVR in cluster {}, and so is no member of it",
                           core_.name.view(), cluster.view());
    }
    std::string fault = repository.fault_of(lane.partner);
    if (fault.empty() && !repository.has_heard_from(lane.partner) &&
        lane.condition == Condition::active &&
        core_.runtime.steady_time() - lane.reached >= time_for_first_answer) {
        return fmt::format(
            "AMQ9427E: {0} has not answered as a full repository of cluster {1}. Its CLUSRCVR may "
            "be in another cluster, as names are case-sensitive, or it may be unable to call the "
            "CLUSRCVR here; the log at {0} says which",
            lane.partner.view(), cluster.view());
    }
    return fault;
}

ClusterSender Lanes::sender_of(const ClusterLane& lane) const {
    ClusterSender sender{Definition{objects::Kind::cluster_sender_channel, lane.channel.view()},
                         lane.queue, lane.partner};
    lane.attributes.apply_to(sender.definition);
    // The partner has no say in whose authority the channel has here.
    const Definition* defined =
        lane.defined_for.empty()
            ? nullptr
            : core_.directory.find(objects::Family::channel, lane.channel.view());
    sender.definition.set(MQCACH_MCA_USER_ID,
                          std::string{defined != nullptr ? defined->text(MQCACH_MCA_USER_ID) : ""});
    for (const cluster::ClusterName& cluster : lane.defined_for) {
        sender.fault = sender.fault.empty() ? fault_of(lane, cluster) : sender.fault;
    }
    return sender;
}

bool Lanes::is_in_doubt(const ClusterLane& lane) const {
    return core_.ledger->sender(lane.channel).doubt.has_value();
}

bool Lanes::has_messages(const ClusterLane& lane) const {
    const QueueReference queue = core_.directory.find_queue(lane.queue.view());
    return queue &&
           queue->available.find({.correlation_id = correlation_of(lane.channel)}) != nullptr;
}

/// Whether no message of its own is on its queue, or can come to be.
bool Lanes::is_clear(const ClusterLane& lane) const {
    return lane.token.use_count() == 1 && !has_messages(lane) && !is_in_doubt(lane);
}

const ClusterLane& Lanes::note_message(const ChannelName& channel) {
    const ClusterLane& lane = lane_of(channel);
    if (lane.condition == Condition::idle && to_start_.insert(channel).second) {
        core_.clusters->stir();
    }
    return lane;
}

void Lanes::note_condition(const ChannelName& channel, Condition condition) {
    const auto found = all_.find(channel);
    if (found == all_.end()
            ? !core_.clusters->declarations.is_concerned() || condition == Condition::idle
            : found->second.condition == condition) {
        return;
    }
    ClusterLane& lane = lane_of(channel);
    const cluster::Health before = lane.health();
    lane.condition = condition;
    if (condition == Condition::idle) {
        to_start_.insert(channel);
    }
    if (lane.health() != before) {
        core_.clusters->reallocation.reconsider_all();
    }
    core_.clusters->stir();
}

void Lanes::hasten(const QueueManagerName& member) {
    const SteadyTime now = core_.runtime.steady_time();
    for (auto& [channel, lane] : all_) {
        if (lane.condition == Condition::retrying &&
            (lane.partner == member || lane.partner.empty()) &&
            (!lane.last_hastened || now - *lane.last_hastened >= least_between_hastenings)) {
            lane.last_hastened = now;
            to_hasten_.insert(channel);
            core_.clusters->stir();
        }
    }
}

/// The driver reports back from within each order, so no lane is held across one.
void Lanes::drive() {
    bring_up_to_date();
    if (std::exchange(is_switch_due_, false)) {
        switch_queues();
        ask_about_partners_in_doubt(core_);
    }
    const auto order = [this](std::set<ChannelName>& channels, auto is_wanted, auto verb) {
        for (const ChannelName& channel : std::exchange(channels, {})) {
            if (const ClusterLane* lane = find(channel);
                driver_ != nullptr && lane != nullptr && is_wanted(*lane)) {
                (driver_->*verb)(channel);
            }
        }
    };
    const auto is_retrying = [](const ClusterLane& lane) {
        return lane.condition == Condition::retrying;
    };
    const auto is_started = [&](const ClusterLane& lane) {
        return lane.condition == Condition::active || is_retrying(lane);
    };
    const auto has_work = [this](const ClusterLane& lane) {
        return lane.condition == Condition::idle && lane.is_usable() &&
               (lane.partner.empty() || has_messages(lane) || is_in_doubt(lane));
    };
    order(to_retire_, is_started, &ChannelDriver::retire);
    order(to_hasten_, is_retrying, &ChannelDriver::hasten);
    order(to_start_, has_work, &ChannelDriver::start);
}

Outcome<QueueReference> transmission_queue_called(const Core& core, const QueueName& name) {
    QueueReference queue = core.directory.find_queue(name.view());
    if (!queue || !is_for_transmission(*queue)) {
        return refuse(Reason::unknown_xmit_q,
                      fmt::format("messages for a cluster wait on {0}, which is no transmission "
                                  "queue; make it with DEFINE QLOCAL('{0}') USAGE(XMITQ)",
                                  name.view()));
    }
    if (queue->definition.integer(MQIA_INHIBIT_PUT) != MQQA_PUT_ALLOWED) {
        return refuse(Reason::put_inhibited,
                      fmt::format("{} has PUT(DISABLED); allow it with {}", name.view(),
                                  queue->alter_command("PUT(ENABLED)")));
    }
    return queue;
}

bool is_for_transmission(const Queue& queue) {
    return queue.is(objects::Kind::local_queue) &&
           queue.definition.integer(MQIA_USAGE) == MQUS_TRANSMISSION;
}

}  // namespace quoin::engine
