// What the switchboard shows of its channels.

#include "engine/clustering/channels.hpp"
#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/run.hpp"
#include "mover/switchboard.hpp"

namespace quoin::mover {

/// All that may have a status, and some that turn out to have none.
std::set<ChannelName> Switchboard::channels_to_show() const {
    const engine::QueueManager& queue_manager = surroundings_.queue_manager;
    const std::vector<ChannelName> senders = queue_manager.cluster_channels().senders();
    std::set<ChannelName> names{senders.begin(), senders.end()};
    for (const objects::Definition& channel :
         queue_manager.describe_all(objects::Family::channel, {})) {
        names.emplace(channel.name());
    }
    // The rest is for automatic cluster-senders that have lapsed.
    for (const objects::Definition& stopped :
         queue_manager.describe_all(objects::Family::channel_status, {})) {
        names.emplace(stopped.name());
    }
    for (const engine::SavedChannel& saved : queue_manager.ledger().all()) {
        names.insert(saved.channel);
    }
    return names;
}

void Switchboard::add_saved_state(Status& status, const Profile& channel) const {
    if (const auto started = started_.find(status.channel); started != started_.end()) {
        status.short_retries_left = started->second.status().short_retries_left;
        status.long_retries_left = started->second.status().long_retries_left;
    }
    // One partner's failure says nothing of a receiver's instance for another.
    if (const auto failure = failures_.find(status.channel);
        failure != failures_.end() && status.state != State::running &&
        (sends(status.kind) || status.partner == failure->second.partner)) {
        status.last_error = failure->second.last_error;
    }
    if (channel.fault && (!status.last_error || channel.has_lapsed)) {
        status.last_error = channel.fault;
    }
    if (!sends(status.kind)) {
        return;
    }
    const engine::SavedChannel saved = surroundings_.queue_manager.ledger().sender(status.channel);
    if (status.state != State::running && status.state != State::stopping) {
        status.committed = status.current = saved.committed;
        status.current_count = 0;
    }
    if (saved.doubt) {
        status.is_in_doubt = true;
        status.current = saved.doubt->mark;
        status.current_count = saved.doubt->message_count;
    }
}

std::optional<Status> Switchboard::status_without_run(const Profile& channel) const {
    const ChannelName& name = channel.settings.channel;
    if (const auto started = started_.find(name); started != started_.end()) {
        return started->second.status();
    }
    const auto failure = failures_.find(name);
    if (failure == failures_.end() && !channel.fault && !is_stopped(name) && !is_in_doubt(name)) {
        return std::nullopt;
    }
    Status status = failure != failures_.end() ? failure->second : status_at_rest(channel.settings);
    status.state = is_stopped(name) ? State::stopped : State::inactive;
    status.activity = Activity::other;
    status.peer.reset();
    status.current = status.committed;
    status.current_count = 0;
    return status;
}

std::vector<Status> Switchboard::statuses() const {
    std::vector<Status> found;
    for (const ChannelName& name : channels_to_show()) {
        const std::optional<Profile> channel = find(name);
        if (!channel) {
            continue;
        }
        const std::vector<Run*> runs = runs_of(name);
        for (Run* run : runs) {
            run->line().note_compression();
            Status& status = found.emplace_back(run->status());
            if (run->is_winding_down()) {
                status.state = State::stopping;
            }
            add_saved_state(status, *channel);
        }
        if (auto status = runs.empty() ? status_without_run(*channel) : std::nullopt) {
            add_saved_state(found.emplace_back(std::move(*status)), *channel);
        }
    }
    return found;
}

}  // namespace quoin::mover
