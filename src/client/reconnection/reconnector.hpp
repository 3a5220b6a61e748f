// Makes a lost connection again, in steps. Whichever thread has the use of the connection takes
// them: one in a call, the consumers', or the watcher's.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "client/handles.hpp"
#include "client/reconnection/open_objects.hpp"

namespace quoin::client {

/// The application's unit of work. One that is lost stays so until the application ends it.
enum class Work : std::uint8_t { none, pending, lost };

/// What the application has under way on the server, and a loss would put in doubt.
struct Stakes {
    Work work = Work::none;
    /// Asynchronous puts since the last MQSTAT: on this conversation, and on those that were lost.
    std::uint32_t unreported_puts = 0;
    std::uint32_t doubtful_puts = 0;

    void note_work() { work = work == Work::none ? Work::pending : work; }
};

class Reconnector {
public:
    using Clock = std::chrono::steady_clock;

    Reconnector(Connection& connection, const Conversation& first);

    OpenObjects& objects() { return objects_; }
    Stakes& stakes() { return stakes_; }

    /// Looks at the socket, without waiting, and starts reconnecting if it has ended.
    bool check_connected();
    /// Starts reconnecting after an exchange has failed. Says whether that may have taken effect.
    /// The time allowed for it counts from `since`.
    bool note_loss(std::string explanation, Clock::time_point since = Clock::now());

    /// Takes a step if one is due, and says when the next is. It may run the event handler.
    Clock::time_point advance();
    /// Refuses a call that is not to be made at all: after a failure, or by the event handler.
    [[nodiscard]] Outcome<void> check_usable() const;
    /// Takes every step, however long that is.
    Outcome<void> await_connection();

    /// How many conversations have been made after the first.
    [[nodiscard]] std::uint64_t reconnections() const { return reconnections_; }
    /// Any thread may ask this.
    [[nodiscard]] bool has_failed() const { return state_ == State::failed; }
    /// What every call gives once it has.
    [[nodiscard]] const Refusal& failure() const { return failure_; }
    /// What kept the latest try from succeeding.
    [[nodiscard]] const Obstacle& obstacle() const { return obstacle_; }
    [[nodiscard]] const QueueManagerName& queue_manager() const { return queue_manager_; }

private:
    /// A try is announced to the event handler first, which may change its time.
    enum class State : std::uint8_t { connected, to_announce, to_try, failed };

    void announce_try();
    void make_try();
    std::optional<Obstacle> converse_again();
    void time_out();
    void give_up(Reason reason, const std::string& why);
    void tell_event_handler(MQLONG completion, Refusal news, MQLONG* delay = nullptr);

    Connection& connection_;
    Resumption resumption_;
    QueueManagerName queue_manager_;
    OpenObjects objects_;
    Stakes stakes_;

    std::atomic<State> state_ = State::connected;
    bool is_telling_ = false;
    bool is_sent_away_ = false;
    bool is_overdue_ = false;
    std::uint64_t reconnections_ = 0;
    std::size_t tries_ = 0;
    Clock::time_point due_;
    Clock::time_point deadline_;
    Obstacle obstacle_;
    Refusal failure_{};
};

}  // namespace quoin::client
