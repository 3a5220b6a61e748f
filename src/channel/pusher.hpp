// Pushes messages to one conversation's consumers. A listener is one of MQCB's, or of JMS's. A
// receiver is a handle on which IBM's client may read ahead, and so sends requests in place of
// MQGET.
//
// A consumer's request stands, with a watch on its queue, until a get that does not wait finds it a
// message. Only a non-persistent message outside a unit of work is ever read ahead. Any other is
// taken when the client has finished with the last and awaits the next, so a commit never covers
// one that the application has not seen. While a get waits for the disk, the socket is held up, so
// the answer to a stop always follows the last message.
//
// Its conversation owns it, and destroys it before the connection. Engine thread only.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "channel/outlet.hpp"
#include "channel/read_ahead_window.hpp"
#include "engine/connection.hpp"
#include "wire/pushing.hpp"

namespace quoin::channel {

class Pusher {
public:
    /// `is_busy` is the conversation's: it has a call in progress. `application` is for the log.
    Pusher(Outlet& outlet, engine::Connection& connection, const bool& is_busy,
           std::string application);
    ~Pusher();

    Pusher(const Pusher&) = delete;
    Pusher& operator=(const Pusher&) = delete;

    /// Takes a request or a notification. An error is a breach of the protocol.
    Result<void> receive(const wire::Segment& segment);

    /// From now on, the consumers hear nothing of an end after which they are to reconnect.
    void hide_restarts() { hides_restarts_ = true; }

    /// The handle has been closed.
    void forget(std::int32_t handle);

    /// For MQCO_QUIESCE: ends read-ahead, and says whether the application has yet to be given
    /// some message. `finished` is the close's count of those that it has been given.
    bool quiesce(std::int32_t handle, std::uint32_t finished);

    /// Fails a receiver's get that is waiting for a message, if there is one, with this reason.
    void stop_waiting(Reason reason);

    /// The conversation's call is being answered.
    void resume_soon();

    /// Whether the client is waiting for a message, and so would answer a heartbeat.
    [[nodiscard]] bool is_awaited() const { return is_started_ && may_go_ahead_; }

    /// The options of a consumer's first get. It alone may ask for both kinds of browse.
    static std::int32_t first_options(std::int32_t options);

private:
    friend class Roster;

    struct Consumer {
        std::int32_t handle = 0;
        /// The latest request, with the latest selection.
        wire::MessageRequest request;
        /// Set while a request stands. The lowest is served first.
        std::optional<std::uint64_t> turn;
        std::unique_ptr<engine::Watch> watch;
        std::optional<TimerId> timer;
        std::uint32_t pushed = 0;
        ReadAheadWindow window;
        /// What the client last heard, if that is still so. It is not told twice.
        Reason reported = Reason::none;
        /// Whether a get might now end differently.
        bool is_stirred = false;
        bool has_waited_enough = false;
        bool has_browsed = false;
        bool is_suspended = false;
        /// It has failed for good, or is closing. Requests that crossed that news are ignored.
        bool is_finished = false;

        // For a listener of IBM's client.
        /// Its next message is persistent, and so must wait for a go-ahead.
        bool has_met_persistent = false;
        bool needs_resuming = false;

        // For a receiver.
        bool is_receiver = false;
        /// The application is in a get, and no message is on its way to it.
        bool is_in_get = false;
        /// The header of a request that is to be answered after one more get.
        std::optional<wire::SegmentHeader> last_look;
        /// What its get is to fail with, if there is no message.
        Reason interruption = Reason::none;

        [[nodiscard]] bool has_read_ahead_buffer() const {
            return (request.status & wire::MessageRequest::reads_ahead) != 0;
        }
        [[nodiscard]] bool may_read_ahead() const;
    };

    // pusher.cpp: what the client asks, and whose turn it is.

    Result<void> take_request(const wire::Segment& segment);
    Result<void> take_notification(const wire::Segment& segment);
    void stand(Consumer& consumer);
    void set_connection_state(std::int32_t state);
    void set_consumer_state(std::int32_t handle, std::int32_t state);

    void start_waiting(Consumer& consumer);
    void cancel_timer(Consumer& consumer);
    void withdraw(Consumer& consumer);

    [[nodiscard]] bool may_get() const;
    [[nodiscard]] bool is_ready(const Consumer& consumer) const;
    [[nodiscard]] bool awaits_message(const Consumer& consumer) const;
    Consumer* next_to_serve();
    void serve();
    void stir(Consumer& consumer);

    // pusher_answers.cpp: the gets, and what the client is told of them.
    static wire::GetCall call_for(const Consumer& consumer, bool is_read_ahead = false);
    [[nodiscard]] engine::GetRequest get_request_for(const Consumer& consumer,
                                                     bool is_read_ahead = false) const;
    void conclude(Consumer& consumer, const Outcome<engine::Delivery>& delivery,
                  bool is_read_ahead);
    void push_message(Consumer& consumer, const engine::Delivery& delivery, bool is_read_ahead);
    void refuse_listener(Consumer& consumer, const Refusal& refusal);
    void refuse_receiver(Consumer& consumer, const Refusal& refusal);
    void tell_of_failure(Consumer& consumer, Reason reason);
    void push_failure(Consumer& consumer, const Refusal& refusal);
    void pause_receiver(Consumer& consumer);
    void answer_last_look(Consumer& consumer);
    void notify(const Consumer& consumer, wire::Notification::Code code,
                Reason reason = Reason::none);
    void log(const Refusal& refusal) const;
    wire::PushHeader next_header(Consumer& consumer);

    Outlet& outlet_;
    engine::Connection& connection_;
    const bool& is_busy_;
    std::string application_;
    /// Of every pushed message.
    wire::SegmentHeader header_;

    std::map<std::int32_t, Consumer> consumers_;
    std::uint64_t turns_ = 0;
    std::uint32_t pushed_ = 0;
    bool is_started_ = false;
    bool may_go_ahead_ = false;
    bool has_told_of_quiescing_ = false;
    bool hides_restarts_ = false;
    bool is_serving_ = false;
    /// Set while a get is in progress.
    Outlet::HoldUp hold_up_;
    bool is_reading_ahead_ = false;
    std::optional<TimerId> resume_timer_;
};

}  // namespace quoin::channel
