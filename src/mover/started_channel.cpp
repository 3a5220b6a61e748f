#include "mover/started_channel.hpp"

#include "engine/queue_manager.hpp"
#include "mover/greeting.hpp"
#include "mover/switchboard.hpp"

namespace quoin::mover {

StartedChannel::StartedChannel(Switchboard& switchboard, const objects::Definition& channel)
    : switchboard_(switchboard),
      definition_(channel),
      settings_(settings_of(channel)),
      status_(status_at_rest(settings_)),
      timer_(switchboard.surroundings().runtime) {}

void StartedChannel::renew_retries() {
    status_.short_retries_left = settings_.short_retries.count;
    status_.long_retries_left = settings_.long_retries.count;
}

void StartedChannel::dial() {
    const Surroundings& surroundings = switchboard_.surroundings();
    if (switchboard_.is_at_work(settings_.channel)) {
        // The partner has called meanwhile.
        wait(std::max(settings_.short_retries.pause, std::chrono::milliseconds{1000}));
        return;
    }
    timer_.cancel();
    // What has been altered takes effect with each call.
    if (const objects::Definition* now =
            surroundings.queue_manager.stored(objects::Family::channel, settings_.channel.view())) {
        definition_ = *now;
        settings_ = settings_of(definition_);
    }
    status_.state = State::binding;
    status_.activity = Activity::connecting;
    status_.connection_name = settings_.dialing.connection_name;
    status_.transmission_queue = settings_.transmission_queue;
    status_.started = surroundings.runtime.wall_time();
    if (const Checked<void> usable = check_usable(definition_); !usable) {
        status_.short_retries_left = status_.long_retries_left = 0;
        on_failed(usable.error().number, usable.error().text);
        return;
    }
    attempt_ = switchboard_.dialer().dial(settings_.dialing, *this);
}

std::unique_ptr<channel::Link> StartedChannel::on_connected(channel::Transport& transport,
                                                            channel::Peer peer) {
    const Dialer::Attempt finished = std::move(attempt_);
    auto run = std::make_unique<Run>(switchboard_, transport, std::move(peer), Origin::dialed);
    run->begin<mover::Caller>(definition_, std::nullopt);
    return run;
}

void StartedChannel::on_failed(int number, std::string cause) {
    const Dialer::Attempt finished = std::move(attempt_);
    switchboard_.note_end(
        {.status = status_, .was_dialed = true, .trouble = Trouble{number, std::move(cause)}});
}

bool StartedChannel::retry(bool has_moved_messages) {
    if (has_moved_messages && settings_.short_retries.count + settings_.long_retries.count > 0) {
        renew_retries();
        wait({});
    } else if (status_.short_retries_left > 0) {
        --status_.short_retries_left;
        wait(settings_.short_retries.pause);
    } else if (status_.long_retries_left > 0) {
        --status_.long_retries_left;
        wait(settings_.long_retries.pause);
    } else {
        return false;
    }
    return true;
}

void StartedChannel::wait(std::chrono::milliseconds pause) {
    status_.state = State::retrying;
    status_.activity = Activity::other;
    timer_.set(pause, [this] { dial(); });
}

}  // namespace quoin::mover
