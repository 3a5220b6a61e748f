// MQGMO_LOCK, which hides a browsed message from all other handles. The message stays in its
// queue's index, so it can still expire or be purged. After a change here, the caller runs the
// wakeups.
#pragma once

#include <span>

#include "engine/core.hpp"
#include "engine/handle.hpp"

namespace quoin::engine {

inline bool is_locked_by_another(const Handle& handle, const store::Message& message) {
    const auto& locks = handle.target()->locks;
    if (locks.empty()) {
        return false;
    }
    const auto found = locks.find(rank_of(message));
    return found != locks.end() && found->second != &handle;
}

bool has_locked_any(const Handle& handle, std::span<const store::Message* const> messages);

/// Locks the segments of one message, for a handle that has no lock.
void lock(Handle& handle, std::span<const store::Message* const> segments);

/// Says whether a message that is still on the queue was locked.
bool unlock(Core& core, Handle& handle);

}  // namespace quoin::engine
