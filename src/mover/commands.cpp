// What starts and stops channels, and an administrator's changes to their saved state.

#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/run.hpp"
#include "mover/switchboard.hpp"

namespace quoin::mover {
namespace {

using objects::Definition;
using objects::Family;
using Cause = Objection::Cause;

tl::unexpected<Objection> object(Cause cause, int number, std::string text) {
    return tl::unexpected{Objection{cause, {number, std::move(text)}}};
}

tl::unexpected<Objection> in_use(const ChannelName& channel, std::string_view advice = {}) {
    return object(Cause::in_use, amq::in_use,
                  fmt::format("Channel '{}' is in use.{}", channel.view(), advice));
}

tl::unexpected<Objection> cannot_store(const Refusal& refusal) {
    return object(Cause::failed, amq::bad_definition, refusal.explanation);
}

bool is_meant(const Status& status, const StopOrder& order) {
    const std::string& name = order.connection_name;
    return (name.empty() || name == status.connection_name ||
            (status.peer && name == status.peer->address)) &&
           (order.queue_manager.empty() || order.queue_manager == status.partner.view());
}

/// IBM MQ inhibits gets when a channel stops, so a dump from there may say so, and allows them
/// again when it is started.
void allow_gets(engine::QueueManager& queue_manager, std::string_view name) {
    const Definition* queue = queue_manager.stored(Family::queue, name);
    if (queue != nullptr && queue->kind() == objects::Kind::local_queue &&
        queue->integer(MQIA_USAGE) == MQUS_TRANSMISSION &&
        queue->integer(MQIA_INHIBIT_GET) == MQQA_GET_INHIBITED) {
        Definition changed = *queue;
        changed.set(MQIA_INHIBIT_GET, MQQA_GET_ALLOWED);
        // If this fails, the channel's first get says why it cannot run.
        std::ignore = queue_manager.define(std::move(changed), {engine::DefineMode::alter});
    }
}

}  // namespace

Outcome<bool> Switchboard::set_stopped(const ChannelName& channel, bool is_stopped) {
    if (this->is_stopped(channel) == is_stopped) {
        return false;
    }
    engine::QueueManager& queue_manager = surroundings_.queue_manager;
    return (is_stopped
                ? queue_manager.define(Definition{objects::Kind::channel_status, channel.view()},
                                       {})
                : queue_manager.remove(Family::channel_status, channel.view(), engine::Purge::no))
        .map([] { return true; });
}

void Switchboard::set_resumes(const ChannelName& channel, bool resumes) {
    engine::Ledger& ledger = surroundings_.queue_manager.ledger();
    if (engine::SavedChannel saved = ledger.sender(channel); saved.resumes != resumes) {
        saved.resumes = resumes;
        ledger.save(saved);
    }
}

void Switchboard::begin(const Profile& channel) {
    const ChannelName& name = channel.settings.channel;
    StartedChannel& started = started_.try_emplace(name, *this, channel).first->second;
    set_resumes(name, sends(channel.settings.kind));
    started.dial();
    review(name);
}

bool Switchboard::retire(const ChannelName& channel) {
    set_resumes(channel, false);
    return started_.erase(channel) > 0;
}

void Switchboard::resume() {
    for (const engine::SavedChannel& saved : surroundings_.queue_manager.ledger().all()) {
        if (saved.resumes) {
            trigger(saved.channel);
        }
        if (saved.resumes || saved.doubt) {
            review(saved.channel);
        }
    }
}

void Switchboard::trigger(const ChannelName& channel) {
    if (is_quiescing_ || is_stopped(channel) || started_.contains(channel) || is_at_work(channel)) {
        return;
    }
    if (const std::optional<Profile> profile = find(channel); profile && profile->can_call) {
        begin(*profile);
    }
}

void Switchboard::call_back(const ChannelName& channel) {
    const auto started = started_.find(channel);
    if (started == started_.end()) {
        trigger(channel);
    } else if (started->second.status().state == State::retrying) {
        started->second.dial();
    }
}

Obeyed Switchboard::start(const ChannelName& channel) {
    const Profile profile = find(channel).value();
    if (profile.has_lapsed) {
        return start_lapsed(channel);
    }
    const auto started = started_.find(channel);
    const bool is_calling =
        started != started_.end() && started->second.status().state != State::retrying;
    if (is_calling && is_clustered(profile.settings.kind)) {
        // It starts by itself, so no script can know whether it has yet.
        return {};
    }
    if (profile.can_call && (is_calling || has_run(channel))) {
        return in_use(channel);
    }
    if (is_quiescing_) {
        return object(Cause::failed, amq::partner_ending, "The queue manager is ending.");
    }
    if (const Outcome<bool> changed = set_stopped(channel, false); !changed) {
        return cannot_store(changed.error());
    }
    if (sends(profile.settings.kind)) {
        allow_gets(surroundings_.queue_manager, profile.settings.transmission_queue.view());
    }
    started_.erase(channel);
    failures_.erase(channel);
    if (profile.can_call) {
        begin(profile);
    }
    return {};
}

/// There is nothing for it to call, but a stop can be lifted.
Obeyed Switchboard::start_lapsed(const ChannelName& channel) {
    const Outcome<bool> changed = set_stopped(channel, false);
    if (!changed) {
        return cannot_store(changed.error());
    }
    if (!*changed) {
        return object(Cause::failed, amq::bad_definition,
                      fmt::format("Channel '{}' leads to no member of a cluster. A CLUSSDR needs "
                                  "a CLUSTER or a CLUSNL.",
                                  channel.view()));
    }
    review(channel);
    return {};
}

Obeyed Switchboard::stop(const ChannelName& channel, const StopOrder& order) {
    // To stop some of a channel's instances says nothing about the channel as a whole.
    const bool is_partial = !order.connection_name.empty() || !order.queue_manager.empty();
    const Outcome<bool> changed = is_partial ? false : set_stopped(channel, !order.leaves_inactive);
    if (!changed) {
        return cannot_store(changed.error());
    }
    std::vector<Run*> runs = runs_of(channel);
    std::erase_if(runs, [&](const Run* run) { return !is_meant(run->status(), order); });
    const auto started = started_.find(channel);
    const bool has_retired = started != started_.end() &&
                             (!runs.empty() || is_meant(started->second.status(), order)) &&
                             retire(channel);
    if (!is_partial && order.leaves_inactive) {
        failures_.erase(channel);
    }
    if (!*changed && !has_retired && runs.empty()) {
        return object(Cause::inactive, amq::inactive,
                      fmt::format("Channel '{}' is not currently active.", channel.view()));
    }
    surroundings_.queue_manager.events().note_stopped_channel(channel.view());
    for (Run* run : runs) {
        order.is_forced ? run->break_off() : run->wind_down();
    }
    review(channel);
    return {};
}

Obeyed Switchboard::reset(const ChannelName& channel, std::int32_t sequence_number) {
    const Definition definition = find(channel).value().definition;
    const std::int32_t wrap = definition.integer(MQIACH_SEQUENCE_NUMBER_WRAP);
    if (sequence_number < 1 || sequence_number > wrap) {
        return object(Cause::failed, amq::sequence_error,
                      fmt::format("SEQNUM must be from 1 to the channel's SEQWRAP, {}.", wrap));
    }
    engine::Ledger& ledger = surroundings_.queue_manager.ledger();
    if (sends(definition.kind())) {
        engine::SavedChannel saved = ledger.sender(channel);
        saved.reset = sequence_number;
        ledger.save(saved);
    } else if (has_run(channel)) {
        return in_use(channel, " Stop it first, or reset its sending end.");
    } else {
        ledger.reset_receiver(channel, sequence_number);
    }
    return {};
}

Obeyed Switchboard::resolve(const ChannelName& channel, bool commits) {
    if (!sends(find(channel).value().settings.kind)) {
        return object(Cause::wrong_type, amq::wrong_type,
                      "Only the sending end of a channel is ever in doubt.");
    }
    if (has_run(channel)) {
        return in_use(channel, " Stop it first.");
    }
    engine::Ledger& ledger = surroundings_.queue_manager.ledger();
    const engine::SavedChannel saved = ledger.sender(channel);
    if (!saved.doubt) {
        return object(Cause::not_in_doubt, amq::in_doubt,
                      fmt::format("Channel '{}' is not in doubt.", channel.view()));
    }
    surroundings_.diagnostics.warning(
        fmt::format("Channel {}: RESOLVE CHANNEL {} batch {:016X}, of {} messages for {}",
                    channel.view(), commits ? "commits" : "backs out", saved.doubt->mark.id,
                    saved.doubt->message_count, saved.partner.view()));
    commits ? ledger.commit_doubt(channel, [] {}) : ledger.back_out_doubt(channel, [] {});
    review(channel);
    return {};
}

void Switchboard::forget(const ChannelName& channel) {
    failures_.erase(channel);
    readers_.erase(channel);
    // An automatic cluster-sender may now have the name.
    review(channel);
}

void Switchboard::quiesce() {
    is_quiescing_ = true;
    // They stay started in the ledger.
    started_.clear();
    for (Run* run : std::vector{runs_}) {
        run->wind_down();
    }
}

}  // namespace quoin::mover
