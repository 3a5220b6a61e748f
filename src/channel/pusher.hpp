// Pushes messages to one conversation's consumers: those of MQCB, and JMS listeners.
//
// A consumer's request stands, with a watch on its queue, until a get that does not wait finds it a
// message. Nothing is taken unless the client has said that it has finished with the last message,
// so a commit never covers one that the application has not seen. While a get waits for the disk,
// the socket is held up, so the answer to a stop always follows the last message.
//
// Its conversation owns it, and destroys it before the connection. Engine thread only.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "channel/outlet.hpp"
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

    /// The handle has been closed.
    void forget(std::int32_t handle);

    /// The conversation's call is being answered.
    void resume_soon();

    /// Whether the client is waiting for a message, and so would answer a heartbeat.
    [[nodiscard]] bool is_awaited() const { return is_started_ && may_go_ahead_; }

    /// The options of a consumer's first get. It alone may ask for both kinds of browse.
    static std::int32_t first_options(std::int32_t options);

private:
    struct Consumer {
        std::int32_t handle = 0;
        /// The latest request, with the latest selection.
        wire::MessageRequest request;
        /// Set while a request stands. The lowest is served first.
        std::optional<std::uint64_t> turn;
        std::unique_ptr<engine::Watch> watch;
        std::optional<TimerId> timer;
        std::uint32_t pushed = 0;
        /// What the client last heard, if that is still so. It is not told twice.
        Reason reported = Reason::none;
        /// Whether a get might now end differently.
        bool is_stirred = false;
        bool has_waited_enough = false;
        bool has_browsed = false;
        bool is_suspended = false;
    };

    Result<void> take_request(const wire::Segment& segment);
    Result<void> take_notification(const wire::Segment& segment);
    void set_connection_state(std::int32_t state);
    void set_consumer_state(std::int32_t handle, std::int32_t state);

    void start_waiting(Consumer& consumer);
    void cancel_timer(Consumer& consumer);
    void withdraw(Consumer& consumer);

    [[nodiscard]] bool may_get() const;
    Consumer* next_to_serve();
    void serve();
    void stir(Consumer& consumer);
    static wire::GetCall call_for(const Consumer& consumer);
    [[nodiscard]] engine::GetRequest get_request_for(const Consumer& consumer) const;
    void conclude(Consumer& consumer, const Outcome<engine::Delivery>& delivery);
    void push_message(Consumer& consumer, const engine::Delivery& delivery);
    void report(Consumer& consumer, const Refusal& refusal);
    void push_failure(Consumer& consumer, const Refusal& refusal);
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
    bool is_serving_ = false;
    /// Set while a get is in progress.
    Outlet::HoldUp hold_up_;
    std::optional<TimerId> resume_timer_;
};

}  // namespace quoin::channel
