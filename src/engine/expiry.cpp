#include "engine/expiry.hpp"

#include <algorithm>
#include <utility>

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
// expired.

const store::Message* Expiry::find_live(Queue& queue, const Filter& filter, Rank after) {
    const store::Message* message = queue.available.find(filter, after);
    if (message == nullptr || message->summary.expires_at == WallTime::max()) {
        return message;
    }
    const WallTime now = runtime_.wall_time();
    store::Transaction transaction;
    while (message != nullptr && message->summary.expires_at <= now) {
        queue.take(*message);
        transaction.remove(*message);
        message = queue.available.find(filter, rank_of(*message));
    }
    store_.commit(transaction);
    return message;
}

void Expiry::arrange_sweep(SteadyTime::duration delay) {
    if (!std::exchange(sweep_is_arranged_, true)) {
        runtime_.at(runtime_.steady_time() + delay, [this] { sweep(); });
    }
}

void Expiry::sweep() {
    sweep_is_arranged_ = false;
    const WallTime now = runtime_.wall_time();
    store::Transaction transaction;
    std::size_t removed = 0;
    bool any_will_expire = false;
    for (const auto& [name, queue] : directory_.queues()) {
        const store::Message* message = queue->available.next_to_expire();
        for (; message != nullptr && message->summary.expires_at <= now && removed < sweep_step;
             message = queue->available.next_to_expire(), ++removed) {
            queue->take(*message);
            transaction.remove(*message);
        }
        any_will_expire = any_will_expire || message != nullptr;
    }
    store_.commit(transaction);
    if (transaction.is_persistent()) {
        // The disk space is free only once the log is written.
        store_.when_durable([] {});
    }
    if (any_will_expire) {
        arrange_sweep(removed == sweep_step ? std::chrono::milliseconds{1} : sweep_interval);
    }
}

}  // namespace quoin::engine
