#include "engine/locks.hpp"

#include <algorithm>
#include <utility>

namespace quoin::engine {

bool has_locked_any(const Handle& handle, std::span<const store::Message* const> messages) {
    return !handle.locked.empty() && std::ranges::any_of(messages, [&](const auto* message) {
        return handle.target()->locks.contains(rank_of(*message));
    });
}

void lock(Handle& handle, std::span<const store::Message* const> segments) {
    for (const store::Message* segment : segments) {
        handle.target()->locks.emplace(handle.locked.emplace_back(rank_of(*segment)), &handle);
    }
}

bool unlock(Core& core, Handle& handle) {
    const QueueReference& queue = handle.target();
    bool was_locked = false;
    for (const Rank rank : std::exchange(handle.locked, {})) {
        queue->locks.erase(rank);
        if (const store::Message* message = queue->available.find({.rank = rank})) {
            core.wakeups.note_arrival(queue, *message);
            was_locked = true;
        }
    }
    return was_locked;
}

}  // namespace quoin::engine
