#include "mover/switchboard.hpp"

#include <algorithm>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "channel/outlet.hpp"
#include "engine/clustering/channels.hpp"
#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/run.hpp"

namespace quoin::mover {
namespace {

using objects::Family;

/// Such as `Channel A.B to B at 127.0.0.1(1414)`.
std::string title_of(const Status& status) {
    if (status.channel.empty()) {
        return fmt::format("A channel from {}", status.connection_name);
    }
    return fmt::format("Channel {} {} {}{}{}", status.channel.view(),
                       sends(status.kind) ? "to" : "from", status.partner.view(),
                       status.partner.empty() ? "" : " at ", status.connection_name);
}

std::string sequel_of(const Status& status, std::int32_t qualifier) {
    if (qualifier == MQRQ_CHANNEL_STOPPED_DISABLED) {
        return fmt::format(". It is now stopped; to start it again: START CHANNEL('{}')",
                           status.channel.view());
    }
    return qualifier == MQRQ_CHANNEL_STOPPED_RETRY ? ". It will try again" : "";
}

}  // namespace

engine::ChannelRun for_events(const Status& status) {
    return {status.channel.view(), status.connection_name, status.transmission_queue.view()};
}

std::optional<Profile> Switchboard::find(const ChannelName& channel) const {
    return find_profile(surroundings_.queue_manager, channel);
}

std::vector<Run*> Switchboard::runs_of(const ChannelName& channel) const {
    std::vector<Run*> found = runs_;
    std::erase_if(found, [&](const Run* run) { return run->settings().channel != channel; });
    return found;
}

bool Switchboard::is_stopped(const ChannelName& channel) const {
    return surroundings_.queue_manager.stored(Family::channel_status, channel.view()) != nullptr;
}

bool Switchboard::is_in_doubt(const ChannelName& channel) const {
    return surroundings_.queue_manager.ledger().sender(channel).doubt.has_value();
}

bool Switchboard::has_run(const ChannelName& channel) const {
    return !runs_of(channel).empty();
}

bool Switchboard::is_at_work(const ChannelName& channel) const {
    return std::ranges::any_of(runs_of(channel), &Run::is_connected);
}

bool Switchboard::is_active(const ChannelName& channel) const {
    return started_.contains(channel) || has_run(channel);
}

Checked<void> Switchboard::make_way_for(const Run& run) {
    for (Run* other : runs_of(run.settings().channel)) {
        if (other == &run || !other->is_connected()) {
            continue;
        }
        if (other->terms().queue_manager == run.terms().queue_manager) {
            other->end({amq::in_use, fmt::format("a new connection with {} has taken its place",
                                                 run.peer().address)});
        } else if (sends(run.settings().kind)) {
            return trouble(amq::in_use, "the channel is already sending to another queue manager");
        }
    }
    return {};
}

void Switchboard::note_running(const Run& run) {
    failures_.erase(run.settings().channel);
    surroundings_.diagnostics.information(
        channel::printable(fmt::format("AMQ9002I: {} is running", title_of(run.status()))));
    surroundings_.queue_manager.events().note_started_channel(for_events(run.status()));
    if (run.settings().kind == objects::Kind::cluster_receiver_channel) {
        surroundings_.queue_manager.cluster_channels().note_called(run.status().partner);
    }
    review(run.settings().channel);
}

std::int32_t Switchboard::decide_what_follows(const Ending& ending) {
    const Status& status = ending.status;
    const auto started = ending.was_dialed ? started_.find(status.channel) : started_.end();
    if (started != started_.end() && ending.trouble && sends(status.kind)) {
        if (started->second.retry(ending)) {
            return MQRQ_CHANNEL_STOPPED_RETRY;
        }
        retire(status.channel);
        return set_stopped(status.channel, true) ? MQRQ_CHANNEL_STOPPED_DISABLED
                                                 : MQRQ_CHANNEL_STOPPED_ERROR;
    }
    if (started != started_.end()) {
        retire(status.channel);
    }
    return ending.trouble ? MQRQ_CHANNEL_STOPPED_ERROR : MQRQ_CHANNEL_STOPPED_OK;
}

void Switchboard::note_end(const Ending& ending) {
    record(ending, decide_what_follows(ending));
    if (sends(ending.status.kind)) {
        review(ending.status.channel);
    }
}

void Switchboard::record(const Ending& ending, std::int32_t qualifier) {
    const Status& status = ending.status;
    if (ending.trouble) {
        surroundings_.diagnostics.warning(channel::printable(
            fmt::format("AMQ{:04}E: {} {}: {}{}", ending.trouble->number, title_of(status),
                        ending.has_run ? "has ended" : "did not start", ending.trouble->text,
                        sequel_of(status, qualifier))));
    } else if (ending.has_run) {
        surroundings_.diagnostics.information(
            channel::printable(fmt::format("AMQ9001I: {} has ended normally, after {} messages",
                                           title_of(status), status.counts.messages)));
    }
    if (status.channel.empty() || (!ending.trouble && !ending.has_run)) {
        return;
    }
    surroundings_.queue_manager.events().note_ended_channel(
        for_events(status), qualifier, ending.trouble ? ending.trouble->number : 0);
    if (ending.trouble) {
        Status& failure = failures_[status.channel] = status;
        failure.last_error = ending.trouble;
        failure.last_error->text = channel::printable(ending.trouble->text);
    } else {
        failures_.erase(status.channel);
    }
}

}  // namespace quoin::mover
