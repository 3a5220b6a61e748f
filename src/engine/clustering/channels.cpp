#include "engine/clustering/channels.hpp"

#include <cmqcfc.h>

#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"

namespace quoin::engine {

void ClusterChannels::drive_with(ChannelDriver* driver) {
    core_.clusters->lanes.drive_with(driver);
}

void ClusterChannels::use_address(std::string host, std::int32_t port) {
    core_.clusters->declarations.use_address(std::move(host), port);
}

std::vector<ChannelName> ClusterChannels::senders() const {
    std::vector<ChannelName> names;
    core_.clusters->declarations.bring_up_to_date();
    for (const auto& [channel, lane] : core_.clusters->lanes.all()) {
        if (lane.is_usable()) {
            names.push_back(channel);
        }
    }
    return names;
}

std::optional<ClusterSender> ClusterChannels::sender(const ChannelName& channel) const {
    core_.clusters->declarations.bring_up_to_date();
    Lanes& lanes = core_.clusters->lanes;
    const ClusterLane* lane = lanes.find(channel);
    return lane != nullptr && lane->is_usable() ? std::optional{lanes.sender_of(*lane)}
                                                : std::nullopt;
}

void ClusterChannels::note_condition(const ChannelName& channel, Condition condition) {
    core_.clusters->lanes.note_condition(channel, condition);
}

void ClusterChannels::note_reached(const ChannelName& channel, std::string_view connection_name,
                                   const QueueManagerName& partner, bool was_forgotten) {
    Clusters& clusters = *core_.clusters;
    clusters.declarations.bring_up_to_date();
    ClusterLane* lane = clusters.lanes.find(channel);
    if (lane != nullptr) {
        lane->reached = core_.runtime.steady_time();
    }
    // The CLUSSDR may have been defined or altered since the call was made.
    if (lane != nullptr && lane->partner.empty() && is_valid_name(partner.view()) &&
        lane->attributes.text(MQCACH_CONNECTION_NAME) == connection_name) {
        clusters.declarations.introduce(channel, partner);
        clusters.lanes.note_change();
    }
    if (was_forgotten) {
        for (auto& [cluster, repository] : clusters.repositories.all()) {
            repository.note_forgetful(partner);
        }
    }
    clusters.stir();
}

void ClusterChannels::note_called(const QueueManagerName& partner) {
    core_.clusters->lanes.hasten(partner);
}

}  // namespace quoin::engine
