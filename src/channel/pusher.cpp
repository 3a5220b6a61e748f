#include "channel/pusher.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/watch.hpp"

namespace quoin::channel {
namespace {

using wire::MessageRequest;
using wire::Notification;
using wire::SegmentType;

constexpr std::int32_t both_browses = MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT;

/// A browse costs the queue nothing, but one that ran ahead would move the cursor and spread marks.
constexpr std::int32_t never_read_ahead =
    MQGMO_SYNCPOINT | both_browses | MQGMO_BROWSE_MSG_UNDER_CURSOR | MQGMO_MSG_UNDER_CURSOR;

/// IBM's client tells pushed messages from the replies to its calls by this number.
constexpr std::uint32_t push_request = 1;

}  // namespace

bool Pusher::Consumer::may_read_ahead() const {
    // Without this option a listener gives no go-ahead, which a persistent message would need.
    const bool is_paced = is_receiver || (request.options & MQGMO_SYNCPOINT_IF_PERSISTENT) != 0;
    return has_read_ahead_buffer() && (request.options & never_read_ahead) == 0 && is_paced &&
           !has_met_persistent && window.has_room();
}

Pusher::Pusher(Outlet& outlet, engine::Connection& connection, const bool& is_busy,
               std::string application)
    : outlet_(outlet),
      connection_(connection),
      is_busy_(is_busy),
      application_(std::move(application)) {}

Pusher::~Pusher() {
    for (auto& [handle, consumer] : consumers_) {
        cancel_timer(consumer);
    }
    if (resume_timer_) {
        outlet_.environment().runtime.cancel(*resume_timer_);
    }
}

std::int32_t Pusher::first_options(std::int32_t options) {
    return (options & both_browses) == both_browses ? options & ~MQGMO_BROWSE_NEXT : options;
}

Result<void> Pusher::receive(const wire::Segment& segment) {
    header_ = outlet_.header_for(segment.header, SegmentType::pushed_message, wire::flag::whole);
    header_.request = push_request;
    const bool is_request = segment.header.type == SegmentType::request_messages;
    return (is_request ? take_request(segment) : take_notification(segment)).map([&] { serve(); });
}

Result<void> Pusher::take_request(const wire::Segment& segment) {
    wire::Reader reader = segment.reader();
    auto request = reader.read<MessageRequest>();
    if (!reader.ok()) {
        return fail("a request for a message is malformed");
    }
    const bool is_synchronous = (request.flags & MessageRequest::is_synchronous) != 0;
    if (segment.header.has(wire::flag::confirm) && !is_synchronous) {
        return fail("a listener's request for a message wants an answer");
    }
    Consumer& consumer = consumers_[request.handle];
    const bool has_selection = (request.flags & MessageRequest::has_selection) != 0;
    if (!has_selection) {
        request.selection = consumer.request.selection;
    }
    consumer.handle = request.handle;
    consumer.request = request;
    consumer.has_browsed &= !has_selection && !is_synchronous;
    consumer.window.update(request.received, request.room);
    consumer.is_receiver |= is_synchronous;
    consumer.is_in_get = is_synchronous && consumer.window.has_all_arrived();
    if (segment.header.has(wire::flag::confirm)) {
        consumer.last_look = segment.header;
    }
    may_go_ahead_ |=
        (request.flags & MessageRequest::goes_ahead) != 0 && request.received == pushed_;
    stand(consumer);
    return {};
}

void Pusher::stand(Consumer& consumer) {
    // Any other fault of the request is for its get to find, and report.
    auto watch = connection_.watch(engine::HandleId{consumer.handle}, get_request_for(consumer),
                                   [this, &consumer] { stir(consumer); });
    if (!watch && watch.error().reason == Reason::hobj_error) {
        if (consumer.is_receiver) {
            conclude(consumer, failure_of(watch), false);
        }
        forget(consumer.handle);
    } else if (consumer.is_receiver &&
               (consumer.is_finished || (!consumer.is_in_get && !consumer.may_read_ahead()))) {
        pause_receiver(consumer);
        answer_last_look(consumer);
    } else if (!consumer.is_finished) {
        consumer.turn = ++turns_;
        consumer.watch = watch ? std::move(*watch) : nullptr;
        start_waiting(consumer);
    }
}

Result<void> Pusher::take_notification(const wire::Segment& segment) {
    wire::Reader reader = segment.reader();
    const auto [handle, code, value] = reader.read<Notification>();
    if (!reader.ok()) {
        return fail("a notification is malformed");
    }
    if (code == Notification::Code::connection_state) {
        set_connection_state(value);
    } else if (code == Notification::Code::consumer_state) {
        set_consumer_state(handle, value);
    } else if (code == Notification::Code::go_ahead) {
        // One that has crossed a message on its way says nothing about that message.
        may_go_ahead_ |= static_cast<std::uint32_t>(value) == pushed_;
    } else if (code == Notification::Code::hold_back) {
        may_go_ahead_ = false;
    } else {
        return fail(fmt::format("notification {} is not supported", static_cast<int>(code)));
    }
    if (segment.header.has(wire::flag::confirm)) {
        const auto answer = static_cast<Notification::Code>(static_cast<int>(code) + 1);
        outlet_.send_flow(segment.header, SegmentType::notification, wire::flag::whole,
                          Notification{handle, answer});
    }
    return {};
}

void Pusher::set_connection_state(std::int32_t state) {
    is_started_ = state == Notification::started;
    if (!is_started_) {
        may_go_ahead_ = false;
        return;
    }
    has_told_of_quiescing_ = false;
    for (auto& [handle, consumer] : consumers_) {
        consumer.reported = Reason::none;
        if (consumer.turn) {
            start_waiting(consumer);
        }
    }
}

void Pusher::set_consumer_state(std::int32_t handle, std::int32_t state) {
    if (const auto found = consumers_.find(handle); found != consumers_.end()) {
        Consumer& consumer = found->second;
        consumer.is_suspended = (state & Notification::suspended) != 0;
        if ((state & Notification::registered) == 0) {
            consumer.reported = Reason::none;
            consumer.is_finished = false;
            withdraw(consumer);
        } else if (std::exchange(consumer.is_receiver, false)) {
            withdraw(consumer);
        }
    }
}

void Pusher::forget(std::int32_t handle) {
    if (const auto found = consumers_.find(handle); found != consumers_.end()) {
        cancel_timer(found->second);
        consumers_.erase(found);
    }
}

bool Pusher::quiesce(std::int32_t handle, std::uint32_t finished) {
    const auto found = consumers_.find(handle);
    if (found == consumers_.end() || !found->second.has_read_ahead_buffer()) {
        return false;
    }
    Consumer& consumer = found->second;
    consumer.is_finished = true;
    withdraw(consumer);
    return finished != consumer.pushed;
}

void Pusher::stop_waiting(Reason reason) {
    // A client that counts on read-ahead waits without saying so.
    for (auto& [handle, consumer] : consumers_) {
        if (consumer.is_receiver && consumer.turn) {
            consumer.interruption = reason;
            consumer.is_stirred = true;
        }
    }
    resume_soon();
}

void Pusher::start_waiting(Consumer& consumer) {
    cancel_timer(consumer);
    // IBM's client times its own waits.
    const std::int32_t interval =
        outlet_.peer_is_quoin() && (consumer.request.options & MQGMO_WAIT) != 0
            ? consumer.request.wait_interval
            : MQWI_UNLIMITED;
    consumer.is_stirred = true;
    // An interval of zero ends once for each time that the queue runs dry, or it would be polling.
    consumer.has_waited_enough = interval == 0 && consumer.reported != Reason::no_msg_available;
    if (interval > 0) {
        Runtime& runtime = outlet_.environment().runtime;
        consumer.timer = runtime.at(runtime.steady_time() + std::chrono::milliseconds{interval},
                                    [this, &consumer] {
                                        consumer.has_waited_enough = true;
                                        stir(consumer);
                                    });
    }
}

void Pusher::cancel_timer(Consumer& consumer) {
    if (const auto timer = std::exchange(consumer.timer, std::nullopt)) {
        outlet_.environment().runtime.cancel(*timer);
    }
}

void Pusher::withdraw(Consumer& consumer) {
    cancel_timer(consumer);
    consumer.turn.reset();
    consumer.watch.reset();
    consumer.is_in_get = false;
    consumer.interruption = Reason::none;
}

void Pusher::stir(Consumer& consumer) {
    consumer.is_stirred = true;
    serve();
}

void Pusher::resume_soon() {
    if (!resume_timer_ && next_to_serve() != nullptr) {
        Runtime& runtime = outlet_.environment().runtime;
        resume_timer_ = runtime.at(runtime.steady_time(), [this] {
            resume_timer_.reset();
            serve();
        });
    }
}

bool Pusher::may_get() const {
    return !is_busy_ && !hold_up_ && !outlet_.is_muted() && !outlet_.ending();
}

bool Pusher::is_ready(const Consumer& consumer) const {
    return consumer.turn && consumer.is_stirred &&
           (consumer.is_receiver || (is_started_ && !consumer.is_suspended));
}

bool Pusher::awaits_message(const Consumer& consumer) const {
    if (consumer.is_receiver) {
        return consumer.is_in_get;
    }
    // IBM's client gives the go-ahead only for gets that may join a unit of work.
    constexpr std::int32_t syncpoint = MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT;
    return may_go_ahead_ ||
           (!outlet_.peer_is_quoin() && (consumer.request.options & syncpoint) == 0);
}

Pusher::Consumer* Pusher::next_to_serve() {
    // A go-ahead would never come while another listener's buffer was being kept full.
    const bool needs_go_ahead = std::ranges::any_of(consumers_, [&](const auto& entry) {
        const Consumer& consumer = entry.second;
        return is_ready(consumer) && !awaits_message(consumer) && !consumer.may_read_ahead();
    });
    Consumer* next = nullptr;
    for (auto& [handle, consumer] : consumers_) {
        if (is_ready(consumer) && (next == nullptr || consumer.turn < next->turn) &&
            (consumer.is_receiver || !needs_go_ahead || awaits_message(consumer))) {
            next = &consumer;
        }
    }
    return next;
}

void Pusher::serve() {
    if (std::exchange(is_serving_, true)) {
        return;
    }
    if (may_get() && is_awaited() && outlet_.peer_is_quoin() && connection_.is_quiescing() &&
        !std::exchange(has_told_of_quiescing_, true)) {
        Consumer nobody{.handle = wire::whole_connection};
        push_failure(nobody, {Reason::q_mgr_quiescing});
    }
    while (Consumer* consumer = may_get() ? next_to_serve() : nullptr) {
        consumer->is_stirred = false;
        // A receiver is given a non-persistent message whole, even if it awaits a shorter one.
        // Cut short, it would stay on the queue, and could then be read ahead as well.
        is_reading_ahead_ =
            consumer->is_receiver ? consumer->may_read_ahead() : !awaits_message(*consumer);
        hold_up_ = outlet_.hold_up();
        connection_.get(engine::HandleId{consumer->handle},
                        get_request_for(*consumer, is_reading_ahead_),
                        [this, consumer](const Outcome<engine::Delivery>& delivery) {
                            conclude(*consumer, delivery, is_reading_ahead_);
                            hold_up_.reset();
                            serve();
                        });
    }
    is_serving_ = false;
}

}  // namespace quoin::channel
