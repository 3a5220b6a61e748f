// Which lanes there are: one for each CLUSSDR that is defined here, and one for each CLUSRCVR that
// a repository knows.

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"

namespace quoin::engine {

/// What a lane is to be.
struct Lanes::Claim {
    QueueManagerName partner;
    std::vector<cluster::ClusterName> defined_for;
    std::vector<cluster::ClusterName> advertised_in;
    cluster::Attributes attributes;
};

namespace {

using Advertisement = std::pair<cluster::ClusterName, const cluster::Entry*>;

/// Those that this queue manager heard of first come first, so nobody can take over a name in use.
std::vector<Advertisement> channels_of_others(const Repositories& repositories) {
    std::vector<Advertisement> found;
    for (const auto& [cluster, repository] : repositories.all()) {
        for (const cluster::Entry* entry :
             repository.table().starting_with(cluster::Subject::channel, {})) {
            const cluster::Member& owner = entry->record.key.owner;
            if (owner != repository.self() && !repository.is_superseded(owner)) {
                found.emplace_back(cluster, entry);
            }
        }
    }
    std::ranges::sort(found, {}, [](const Advertisement& each) {
        const cluster::Entry& entry = *each.second;
        return std::make_tuple(entry.record.is_provisional(), entry.learned,
                               std::cref(entry.record.key), each.first);
    });
    return found;
}

}  // namespace

Lanes::Claims Lanes::claims_of_definitions() const {
    const Repositories& repositories = core_.clusters->repositories;
    Claims claims;
    for (const std::string_view name : core_.directory.names(objects::Family::channel, {})) {
        const objects::Definition& channel = *core_.directory.find(objects::Family::channel, name);
        if (channel.kind() != objects::Kind::cluster_sender_channel) {
            continue;
        }
        if (auto clusters = repositories.clusters_of(channel); !clusters.empty()) {
            claims[ChannelName{name}] = {.defined_for = std::move(clusters),
                                         .attributes = cluster::Attributes::of(channel)};
        }
    }
    for (const auto& [cluster, repository] : repositories.all()) {
        for (const auto& [channel, introduction] : repository.standing().introductions) {
            if (const auto claim = claims.find(channel); claim != claims.end()) {
                claim->second.partner = introduction.partner;
            }
        }
    }
    return claims;
}

void Lanes::add_claims_of_records(Claims& claims) {
    std::set<std::string> conflicts;
    for (const auto& [cluster, entry] : channels_of_others(core_.clusters->repositories)) {
        const std::string& name = entry->record.key.name;
        const cluster::Member& owner = entry->record.key.owner;
        const auto note_conflict = [&](std::string_view holder) {
            conflicts.insert(fmt::format(
                "AMQ9468W: {} cannot be reached by its CLUSRCVR {}, since {} has a channel of that "
                "name. Each channel of a cluster needs a name of its own",
                owner.name.view(), name, holder));
        };
        const objects::Definition* here = core_.directory.find(objects::Family::channel, name);
        if (here != nullptr && here->kind() != objects::Kind::cluster_sender_channel) {
            note_conflict(core_.name.view());
            continue;
        }
        // A CLUSSDR that is defined here says whom to trust, so it goes to its own CONNAME until it
        // has got there, and then only that queue manager can redirect it.
        Claim& claim = claims.try_emplace(ChannelName{name}, Claim{owner.name}).first->second;
        if (claim.partner == owner.name) {
            claim.advertised_in.push_back(cluster);
            claim.attributes = entry->record.attributes;
        } else if (!claim.partner.empty()) {
            note_conflict(claim.partner.view());
        }
    }
    for (const std::string& conflict : conflicts) {
        if (!conflicts_.contains(conflict)) {
            core_.diagnostics.warning(conflict);
        }
    }
    conflicts_ = std::move(conflicts);
}

void Lanes::follow(ClusterLane& lane, Claim claim) {
    const bool was_usable = lane.is_usable();
    if (claim.attributes != lane.attributes) {
        to_hasten_.insert(lane.channel);
    }
    lane.defined_for = std::move(claim.defined_for);
    lane.advertised_in = std::move(claim.advertised_in);
    lane.attributes = std::move(claim.attributes);
    if (!lane.is_usable()) {
        // It keeps its partner's name, for the messages that are bound there.
        to_retire_.insert(lane.channel);
        return;
    }
    const bool is_redirected = !lane.partner.empty() && lane.partner != claim.partner;
    if (is_redirected) {
        to_retire_.insert(lane.channel);
    }
    if (is_redirected || !was_usable) {
        to_start_.insert(lane.channel);
    }
    lane.partner = claim.partner;
    if (!lane.partner.empty() && lane.partner != core_.name) {
        by_partner_.emplace(lane.partner, &lane);
    }
}

void Lanes::bring_up_to_date() {
    if (!std::exchange(is_stale_, false)) {
        return;
    }
    Claims claims = claims_of_definitions();
    add_claims_of_records(claims);
    for (const auto& [channel, claim] : claims) {
        lane_of(channel);
    }
    by_partner_.clear();
    for (auto& [channel, lane] : all_) {
        follow(lane, std::move(claims[channel]));
    }
    std::erase_if(all_, [this](const auto& each) {
        const ClusterLane& lane = each.second;
        return !lane.is_usable() && lane.condition == Condition::idle &&
               lane.queue.view() == shared_transmission_queue && is_clear(lane);
    });
    is_switch_due_ = true;
    core_.clusters->router.forget_all();
    core_.clusters->reallocation.reconsider_all();
    if (!all_.empty()) {
        core_.clusters->stir();
    }
}

}  // namespace quoin::engine
