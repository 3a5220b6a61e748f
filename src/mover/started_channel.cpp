#include "mover/started_channel.hpp"

#include <algorithm>

#include "mover/greeting.hpp"
#include "mover/switchboard.hpp"

namespace quoin::mover {

StartedChannel::StartedChannel(Switchboard& switchboard, Profile channel)
    : switchboard_(switchboard),
      profile_(std::move(channel)),
      status_(status_at_rest(profile_.settings)),
      early_pause_(profile_.settings.early_pause),
      timer_(switchboard.surroundings().runtime) {}

SteadyTime StartedChannel::now() const {
    return switchboard_.surroundings().runtime.steady_time();
}

void StartedChannel::renew_retries() {
    early_pause_ = profile_.settings.early_pause;
    status_.short_retries_left = profile_.settings.short_retries.count;
    status_.long_retries_left = profile_.settings.long_retries.count;
}

void StartedChannel::dial() {
    const Settings& settings = profile_.settings;
    if (switchboard_.is_at_work(settings.channel)) {
        // The partner has called meanwhile.
        wait(std::max(settings.short_retries.pause, std::chrono::milliseconds{1000}));
        return;
    }
    timer_.cancel();
    // What has been altered takes effect with each call. One that has lapsed calls where it last
    // did, to settle its doubt.
    if (auto current = switchboard_.find(settings.channel);
        current && !current->has_lapsed && current->settings.kind == settings.kind) {
        profile_ = std::move(*current);
    }
    last_call_ = now();
    status_.state = State::binding;
    status_.activity = Activity::connecting;
    status_.connection_name = settings.dialing.connection_name;
    status_.partner = settings.partner;
    status_.transmission_queue = settings.transmission_queue;
    status_.started = switchboard_.surroundings().runtime.wall_time();
    if (const Checked<void> usable = check_usable(profile_.definition); !usable) {
        // A cluster-sender's definition is mended at its partner, and comes by itself.
        if (!is_clustered(settings.kind)) {
            status_.short_retries_left = status_.long_retries_left = 0;
        }
        on_failed(usable.error().number, usable.error().text);
        return;
    }
    attempt_ = switchboard_.dialer().dial(settings.dialing, *this);
}

void StartedChannel::hasten() {
    // With no pause, two channels that fail as soon as they run could hasten each other for ever.
    const SteadyTime soonest = std::max(now(), last_call_ + profile_.settings.early_pause);
    if (status_.state == State::retrying && soonest < next_call_) {
        is_hastened_ = true;
        timer_.set(soonest, [this] { dial(); });
    }
}

std::unique_ptr<channel::Link> StartedChannel::on_connected(channel::Transport& transport,
                                                            channel::Peer peer) {
    const Dialer::Attempt finished = std::move(attempt_);
    auto run = std::make_unique<Run>(switchboard_, transport, std::move(peer), Origin::dialed);
    run->begin<mover::Caller>(profile_, std::nullopt);
    return run;
}

void StartedChannel::on_failed(int number, std::string cause) {
    const Dialer::Attempt finished = std::move(attempt_);
    switchboard_.note_end(
        {.status = status_, .was_dialed = true, .trouble = Trouble{number, std::move(cause)}});
}

/// A cluster-sender may run for long with nothing to send, once its messages have gone elsewhere.
bool StartedChannel::has_gone_well(const Ending& ending) const {
    const Settings& settings = profile_.settings;
    const bool has_lasted = ending.has_run && now() - last_call_ > settings.short_retries.pause;
    return ending.status.counts.batches > 0 || (has_lasted && is_clustered(settings.kind));
}

bool StartedChannel::retry(const Ending& ending) {
    const Settings& settings = profile_.settings;
    const bool was_extra = std::exchange(is_hastened_, false);
    const bool may_retry = settings.short_retries.count + settings.long_retries.count > 0;
    if (may_retry && has_gone_well(ending)) {
        renew_retries();
        wait({});
    } else if (was_extra) {
        wait(std::max(next_call_ - now(), {}));
    } else if (may_retry && early_pause_.count() > 0 &&
               early_pause_ < settings.short_retries.pause) {
        wait(std::exchange(early_pause_, 2 * early_pause_));
    } else if (status_.short_retries_left > 0) {
        --status_.short_retries_left;
        wait(settings.short_retries.pause);
    } else if (status_.long_retries_left > 0) {
        --status_.long_retries_left;
        wait(settings.long_retries.pause);
    } else {
        return false;
    }
    return true;
}

void StartedChannel::wait(SteadyTime::duration pause) {
    status_.state = State::retrying;
    status_.activity = Activity::other;
    next_call_ = now() + pause;
    timer_.set(next_call_, [this] { dial(); });
}

}  // namespace quoin::mover
