#include "flow/running/watch.hpp"

namespace quoin::flow {

std::optional<Due> Watch::next(const kit::StopSignals& stop) {
    const std::scoped_lock turn{turn_};
    try {
        std::optional<Due> due;
        while (!due && !stop.is_raised()) {
            due = look();
        }
        return due;
    } catch (const Outage&) {
        start_over();
        throw;
    }
}

void Watch::start_over() {
    // The marks of what has been seen end with the connection, so the next sees it all again.
    link_.reset();
    const std::scoped_lock lock{agenda_mutex_};
    agenda_ = Agenda{own_run_};
}

void Watch::look_again(Due due) {
    const std::scoped_lock lock{agenda_mutex_};
    agenda_.look_again(std::move(due), present_moment());
}

std::optional<Due> Watch::look() {
    // States matter only for timeouts. Most rounds have ended before a sweep would have seen them.
    constexpr std::chrono::milliseconds sweep_interval{100};
    // Rounds that another process has ended would otherwise stay until their deadlines.
    constexpr std::chrono::minutes agenda_lifetime{5};
    if (link_ && std::chrono::steady_clock::now() - connected_at_ > agenda_lifetime) {
        start_over();
    }
    if (!link_) {
        link_.emplace(queue_manager_);
        connected_at_ = std::chrono::steady_clock::now();
    }
    std::unique_lock lock{agenda_mutex_};
    if (std::chrono::steady_clock::now() >= next_sweep_) {
        while (const std::optional<Sighting> state = link_->browse_new(junction_.state_queue, {})) {
            if (const auto found = RoundLeg::of(kit::array_of(state->descriptor.MsgId))) {
                agenda_.note_state(found->round);
            }
        }
        next_sweep_ = std::chrono::steady_clock::now() + sweep_interval;
    }
    if (std::optional<Due> due = agenda_.take_overdue(present_moment())) {
        return due;
    }
    lock.unlock();
    const std::optional<Sighting> reply = link_->browse_new(junction_.reply_queue, sweep_interval);
    lock.lock();
    return reply ? agenda_.note_reply(kit::array_of(reply->descriptor.CorrelId), reply->token)
                 : std::nullopt;
}

}  // namespace quoin::flow
