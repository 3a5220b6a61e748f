#include "mover/cluster_senders.hpp"

#include "engine/queue_manager.hpp"
#include "mover/run.hpp"
#include "mover/switchboard.hpp"

namespace quoin::mover {

using engine::Condition;

ClusterDriver::ClusterDriver(Switchboard& switchboard) : switchboard_(switchboard) {
    switchboard_.surroundings().queue_manager.cluster_channels().drive_with(this);
}

ClusterDriver::~ClusterDriver() {
    switchboard_.surroundings().queue_manager.cluster_channels().drive_with(nullptr);
}

void ClusterDriver::start(const ChannelName& channel) {
    switchboard_.trigger(channel);
    switchboard_.review(channel);
}

void ClusterDriver::hasten(const ChannelName& channel) {
    switchboard_.hasten(channel);
}

void ClusterDriver::retire(const ChannelName& channel) {
    switchboard_.withdraw(channel);
}

void Switchboard::hasten(const ChannelName& channel) {
    if (const auto started = started_.find(channel); started != started_.end()) {
        started->second.hasten();
    }
}

void Switchboard::withdraw(const ChannelName& channel) {
    const std::vector<Run*> runs = runs_of(channel);
    if (runs.empty() && !is_in_doubt(channel)) {
        retire(channel);
        failures_.erase(channel);
    }
    for (Run* run : runs) {
        // One that is not yet sending settles any doubt, and then finds that it is outdated.
        if (run->has_run()) {
            run->wind_down();
        }
    }
    review(channel);
}

bool Switchboard::is_outdated(const Run& run) const {
    const Settings& then = run.settings();
    if (!is_clustered(then.kind)) {
        return false;
    }
    const std::optional<Profile> now = find(then.channel);
    if (!now || now->has_lapsed || now->settings.transmission_queue != then.transmission_queue) {
        return true;
    }
    // If it has no partner even now, it has been defined or altered since this run reached one.
    const QueueManagerName& reached = run.status().partner;
    return now->settings.partner.empty() ? is_valid_name(reached.view())
                                         : now->settings.partner != reached;
}

void Switchboard::review(const ChannelName& channel) {
    engine::QueueManager& queue_manager = surroundings_.queue_manager;
    if (!is_left_to_clusters(queue_manager, channel)) {
        // A cluster-sender may have been running when another channel took its name.
        queue_manager.cluster_channels().note_condition(channel, Condition::idle);
        return;
    }
    if (is_in_doubt(channel)) {
        trigger(channel);
    } else if (!has_run(channel) && !queue_manager.cluster_channels().sender(channel)) {
        retire(channel);
        failures_.erase(channel);
    }
    Condition condition = Condition::idle;
    if (is_stopped(channel)) {
        condition = Condition::stopped;
    } else if (is_active(channel)) {
        condition = failures_.contains(channel) ? Condition::retrying : Condition::active;
    }
    queue_manager.cluster_channels().note_condition(channel, condition);
}

}  // namespace quoin::mover
