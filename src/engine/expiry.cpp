#include "engine/expiry.hpp"

#include <algorithm>
#include <utility>

#include "engine/reports.hpp"

namespace quoin::engine {
namespace {

/// The most that one sweep removes before other work gets a turn.
constexpr std::size_t sweep_step = 4096;

}  // namespace

WallTime expiry_time(std::int32_t expiry, WallTime now) {
    return expiry == MQEI_UNLIMITED ? WallTime::max() : now + Tenths{expiry};
}

std::int32_t remaining_expiry(WallTime expires_at, WallTime now) {
    if (expires_at == WallTime::max()) {
        return MQEI_UNLIMITED;
    }
    const std::int64_t tenths = std::chrono::ceil<Tenths>(expires_at - now).count();
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(tenths, 1, longest_expiry));
}

// Nobody waits for these removals to be durable. If a crash undoes one, the message has still
// expired, and its report is undone with it.

void Expiry::remove(Queue& queue, const store::Message& message, store::Transaction& transaction) {
    queue.take(message);
    if (!message.summary.reports_expiry) {
        transaction.remove(message);
        return;
    }
    // A get may be in mid-search, which is no time to put. The count keeps the queue from being
    // deleted meanwhile.
    ++queue.uncommitted;
    unreported_.push_back({core_.directory.find_queue(queue.name()), &message});
    if (unreported_.size() == 1) {
        core_.runtime.soon([this] { report_next(); });
    }
}

/// One at a time, since each may have to be read from the disk.
void Expiry::report_next() {
    const auto& [queue, message] = unreported_.front();
    UnitOfWork removal;
    removal.add_taken(queue, *message);
    report_removal(core_, Report::expiry, {message}, std::move(removal), [this](UnitOfWork& work) {
        unreported_.pop_front();
        if (!unreported_.empty()) {
            core_.runtime.soon([this] { report_next(); });
        }
        work.commit(core_, [] {});
    });
}

const store::Message* Expiry::find_live(Queue& queue, const Filter& filter, Rank after) {
    const store::Message* message = queue.available.find(filter, after);
    if (message == nullptr || message->summary.expires_at == WallTime::max()) {
        return message;
    }
    const WallTime now = core_.runtime.wall_time();
    store::Transaction transaction;
    while (message != nullptr && message->summary.expires_at <= now) {
        remove(queue, *message, transaction);
        message = queue.available.find(filter, rank_of(*message));
    }
    core_.store.commit(transaction);
    return message;
}

void Expiry::arrange_sweep(SteadyTime::duration delay) {
    if (!std::exchange(sweep_is_arranged_, true)) {
        core_.runtime.at(core_.runtime.steady_time() + delay, [this] { sweep(); });
    }
}

void Expiry::sweep() {
    sweep_is_arranged_ = false;
    const WallTime now = core_.runtime.wall_time();
    store::Transaction transaction;
    std::size_t removed = 0;
    bool any_will_expire = false;
    for (const auto& [name, queue] : core_.directory.queues()) {
        const store::Message* message = queue->available.next_to_expire();
        for (; message != nullptr && message->summary.expires_at <= now && removed < sweep_step;
             message = queue->available.next_to_expire(), ++removed) {
            remove(*queue, *message, transaction);
        }
        any_will_expire = any_will_expire || message != nullptr;
    }
    core_.store.commit(transaction);
    if (transaction.is_persistent()) {
        // The disk space is free only once the log is written.
        core_.store.when_durable([] {});
    }
    if (any_will_expire) {
        arrange_sweep(removed == sweep_step ? std::chrono::milliseconds{1} : sweep_interval);
    }
}

}  // namespace quoin::engine
