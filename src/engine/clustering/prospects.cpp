#include "engine/clustering/prospects.hpp"

#include <algorithm>

#include <cmqcfc.h>

#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"

namespace quoin::engine {
namespace {

using cluster::Candidate;
using cluster::Entry;
using cluster::Record;
using cluster::Repository;

class Gathering {
public:
    Gathering(Core& core, cluster::Usage& own_usage) : core_(core), own_usage_(own_usage) {}

    void add_member(const Repository& repository, const QueueManagerName& name) {
        for (const Entry* channel : repository.table().channels_of(name)) {
            if (const Record& record = channel->record; !record.is_provisional()) {
                add_way(candidate_at(repository, record.key.owner), record, nullptr);
            }
        }
    }

    void add_instances(const Repository& repository, std::string_view name, bool of_managers) {
        for (const Entry* entry : repository.table().named(cluster::Subject::queue, name)) {
            const Record& queue = entry->record;
            const std::int32_t type = queue.attributes.integer(MQIA_CLUSTER_Q_TYPE, MQCQT_LOCAL_Q);
            // Any other definition here has been followed already.
            if ((type == MQCQT_Q_MGR_ALIAS) == of_managers &&
                (queue.key.owner != repository.self() || type == MQCQT_LOCAL_Q)) {
                add_instance(repository, queue);
            }
        }
    }

    Prospects found;

private:
    static Candidate candidate_at(const Repository& repository, const cluster::Member& member) {
        return {.cluster = repository.state().cluster,
                .member = member,
                .is_local = member == repository.self(),
                .is_superseded = repository.is_superseded(member)};
    }

    void add_instance(const Repository& repository, const Record& queue) {
        Candidate candidate = candidate_at(repository, queue.key.owner);
        candidate.allows_puts =
            queue.attributes.integer(MQIA_INHIBIT_PUT, MQQA_PUT_ALLOWED) == MQQA_PUT_ALLOWED;
        candidate.queue_rank = queue.attributes.integer(MQIA_CLWL_Q_RANK, 0);
        candidate.queue_priority = queue.attributes.integer(MQIA_CLWL_Q_PRIORITY, 0);
        const std::size_t before = found.candidates.size();
        for (const Entry* channel : repository.table().channels_of(candidate.member.name)) {
            if (channel->record.key.owner == candidate.member &&
                !channel->record.is_provisional()) {
                add_way(candidate, channel->record, &queue);
            }
        }
        if (found.candidates.size() == before) {
            found.candidates.push_back(candidate);
            found.sources.push_back({.queue = &queue});
        }
    }

    void add_way(Candidate candidate, const Record& channel, const Record* queue) {
        const cluster::Attributes& attributes = channel.attributes;
        candidate.channel = ChannelName{channel.key.name};
        candidate.is_suspended = channel.is_of_suspended_member();
        candidate.channel_rank = attributes.integer(MQIACH_CLWL_CHANNEL_RANK, 0);
        candidate.channel_priority = attributes.integer(MQIACH_CLWL_CHANNEL_PRIORITY, 0);
        candidate.network_priority = attributes.integer(MQIACH_NETWORK_PRIORITY, 0);
        candidate.weight = attributes.integer(MQIACH_CLWL_CHANNEL_WEIGHT, candidate.weight);
        ClusterLane* lane = core_.clusters->lanes.find(candidate.channel);
        if (candidate.is_local) {
            candidate.usage = &own_usage_;
            lane = nullptr;
        } else if (lane != nullptr && lane->is_usable() &&
                   // A CLUSSDR that is defined here may have yet to reach anyone.
                   (lane->partner == candidate.member.name || lane->partner.empty())) {
            candidate.usage = &lane->usage;
        } else {
            lane = nullptr;
        }
        found.candidates.push_back(candidate);
        found.sources.push_back({lane, queue});
    }

    Core& core_;
    cluster::Usage& own_usage_;
};

}  // namespace

Prospects Prospects::of(Core& core, const Destination& sought, cluster::Usage& own_usage) {
    Gathering gathering{core, own_usage};
    const auto in_each_cluster = [&](auto gather) {
        for (const auto& [cluster, repository] : core.clusters->repositories.all()) {
            if (repository.standing().is_member) {
                gather(repository);
            }
        }
    };
    const bool is_manager = !sought.queue_manager.empty();
    const std::string_view name = name_in(sought);
    if (is_manager) {
        in_each_cluster(
            [&](const auto& each) { gathering.add_member(each, sought.queue_manager); });
    }
    // No alias can take a member's messages. Nor does a gateway that advertises the name pass
    // messages to another, which would pass them back.
    if (!is_manager || (!gathering.found.has_any() && !core.directory.find_queue(name))) {
        in_each_cluster([&](const auto& each) { gathering.add_instances(each, name, is_manager); });
    }
    return std::move(gathering.found);
}

bool Prospects::has_any() const {
    return !std::ranges::all_of(candidates, &Candidate::is_superseded);
}

bool Prospects::has_local() const {
    return std::ranges::any_of(candidates, &Candidate::is_local);
}

const Prospects::Source& Prospects::source_of(const Candidate& candidate) const {
    return sources.at(static_cast<std::size_t>(&candidate - candidates.data()));
}

void Prospects::look_at_lanes() {
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        if (const ClusterLane* lane = sources[index].lane) {
            candidates[index].health = lane->health();
        }
    }
}

const Candidate* Prospects::at(const QueueManagerName& member, const ChannelName& channel) const {
    const auto demerit = [&](const Candidate& each) {
        return std::tuple{each.channel != channel, each.health,
                          -std::int64_t{each.network_priority}};
    };
    const Candidate* best = nullptr;
    for (const Candidate& each : candidates) {
        if (each.member.name == member && !each.is_superseded && each.usage != nullptr &&
            (best == nullptr || demerit(each) < demerit(*best))) {
            best = &each;
        }
    }
    return best;
}

}  // namespace quoin::engine
