// The connections of a server, kept to a limit in a way that lets silent ones shut nobody out. One
// thread only.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "base/time.hpp"

namespace quoin::http {

/// A session that has given up its place stays for a turn, or until its handshake's step is over.
inline constexpr std::size_t descriptors_per_place = 2;

/// A session has `waiting_since`, `wind_down` and `backlog`, and none of these destroys it.
template <typename Session>
class Crowd {
public:
    /// Whether another may join. At the limit, the one that has waited longest for its peer ends.
    bool make_room(std::size_t limit) {
        if (sessions_.size() < limit) {
            return true;
        }
        Session* slowest = nullptr;
        for (const auto& [key, session] : sessions_) {
            const std::optional<SteadyTime> since = session->waiting_since();
            if (since && (slowest == nullptr || since < slowest->waiting_since())) {
                slowest = session.get();
            }
        }
        if (slowest == nullptr || sessions_.size() >= descriptors_per_place * limit) {
            return false;
        }
        slowest->wind_down();
        return true;
    }

    void add(std::unique_ptr<Session> session) {
        const Session* key = session.get();
        sessions_.emplace(key, std::move(session));
    }

    void remove(const Session* session) { sessions_.erase(session); }

    void wind_down() {
        for (const auto& [key, session] : sessions_) {
            session->wind_down();
        }
    }

    [[nodiscard]] bool is_empty() const { return sessions_.empty(); }

    [[nodiscard]] bool has_backlog() const {
        return std::ranges::any_of(sessions_,
                                   [](const auto& entry) { return entry.second->backlog() > 0; });
    }

private:
    std::map<const Session*, std::unique_ptr<Session>> sessions_;
};

}  // namespace quoin::http
