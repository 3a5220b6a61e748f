// Decides when a quiet peer is sent a heartbeat, and when it is given up. It owns no timer: its
// link calls `check` at `deadline`, so that traffic costs no more than noting the time.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/time.hpp"

namespace quoin::channel {

/// How long a socket may go without a connected application.
inline constexpr std::chrono::seconds handshake_limit{10};

class Watchdog {
public:
    struct Situation {
        bool has_application = false;
        /// Whether a password is being checked, or FAILDLAY is running.
        bool has_login = false;
        /// Whether the peer is reading, and so would answer a heartbeat. One that has a socket to
        /// itself reads only during a call.
        bool is_listening = false;
        /// Whether the peer has left a segment or a call half sent, or a reply half read.
        bool owes_progress = false;
        std::size_t backlog = 0;
    };

    enum class Action : std::uint8_t { none, send_heartbeat, end_unconnected, end_silent };

    explicit Watchdog(SteadyTime now)
        : heard_(now), unconnected_since_(now), deadline_(now + std::chrono::seconds{1}) {}

    /// Zero is for no heartbeats.
    void set_heartbeat(std::chrono::seconds interval) { heartbeat_ = interval; }

    void hear(SteadyTime now) {
        heard_ = now;
        challenged_ = false;
    }

    Action check(SteadyTime now, const Situation& situation);

    /// Whether only a login that began in time is keeping the socket.
    [[nodiscard]] bool is_overdue() const { return is_overdue_; }

    [[nodiscard]] SteadyTime deadline() const { return deadline_; }

private:
    Action check_silence(SteadyTime now, const Situation& situation);

    std::chrono::seconds heartbeat_{};
    SteadyTime heard_;
    std::optional<SteadyTime> unconnected_since_;
    SteadyTime deadline_;
    /// During a login, checks come more often than silence is to be judged.
    SteadyTime silence_deadline_;
    std::size_t backlog_ = 0;
    bool challenged_ = false;
    bool is_overdue_ = false;
    bool had_login_ = false;
};

}  // namespace quoin::channel
