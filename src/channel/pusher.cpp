#include "channel/pusher.hpp"

#include <fmt/core.h>

#include "channel/get_request.hpp"
#include "engine/watch.hpp"

namespace quoin::channel {
namespace {

using wire::MessageRequest;
using wire::Notification;
using wire::SegmentType;

constexpr std::int32_t both_browses = MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT;

/// IBM's client tells pushed messages from the replies to its calls by this number.
constexpr std::uint32_t push_request = 1;

}  // namespace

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
    if ((request.flags & MessageRequest::is_synchronous) != 0 ||
        segment.header.has(wire::flag::confirm)) {
        return fail("the client asked to have a message pushed in place of an MQGET");
    }
    Consumer& consumer = consumers_[request.handle];
    if ((request.flags & MessageRequest::has_selection) != 0) {
        consumer.has_browsed = false;
    } else {
        request.selection = consumer.request.selection;
    }
    consumer.handle = request.handle;
    consumer.request = request;
    consumer.turn = ++turns_;
    may_go_ahead_ |=
        (request.flags & MessageRequest::goes_ahead) != 0 && request.received == pushed_;

    // Any other fault of the request is for its get to find, and report.
    auto watch = connection_.watch(engine::HandleId{request.handle}, get_request_for(consumer),
                                   [this, &consumer] { stir(consumer); });
    if (!watch && watch.error().reason == Reason::hobj_error) {
        forget(request.handle);
        return {};
    }
    consumer.watch = watch ? std::move(*watch) : nullptr;
    start_waiting(consumer);
    return {};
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

void Pusher::start_waiting(Consumer& consumer) {
    cancel_timer(consumer);
    const std::int32_t interval = (consumer.request.options & MQGMO_WAIT) != 0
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
}

void Pusher::stir(Consumer& consumer) {
    consumer.is_stirred = true;
    serve();
}

void Pusher::resume_soon() {
    if (!resume_timer_ && is_started_ && next_to_serve() != nullptr) {
        Runtime& runtime = outlet_.environment().runtime;
        resume_timer_ = runtime.at(runtime.steady_time(), [this] {
            resume_timer_.reset();
            serve();
        });
    }
}

bool Pusher::may_get() const {
    return is_started_ && !is_busy_ && !hold_up_ && !outlet_.is_muted() && !outlet_.ending();
}

Pusher::Consumer* Pusher::next_to_serve() {
    // IBM's client gives the go-ahead only for gets that may join a unit of work.
    const auto may_go = [&](const Consumer& consumer) {
        constexpr std::int32_t syncpoint = MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT;
        return may_go_ahead_ ||
               (!outlet_.peer_is_quoin() && (consumer.request.options & syncpoint) == 0);
    };
    Consumer* next = nullptr;
    for (auto& [handle, consumer] : consumers_) {
        if (consumer.turn && consumer.is_stirred && !consumer.is_suspended && may_go(consumer) &&
            (next == nullptr || consumer.turn < next->turn)) {
            next = &consumer;
        }
    }
    return next;
}

void Pusher::serve() {
    if (std::exchange(is_serving_, true)) {
        return;
    }
    if (may_get() && may_go_ahead_ && outlet_.peer_is_quoin() && connection_.is_quiescing() &&
        !std::exchange(has_told_of_quiescing_, true)) {
        Consumer nobody{.handle = wire::whole_connection};
        push_failure(nobody, {Reason::q_mgr_quiescing});
    }
    while (Consumer* consumer = may_get() ? next_to_serve() : nullptr) {
        consumer->is_stirred = false;
        hold_up_ = outlet_.hold_up();
        connection_.get(engine::HandleId{consumer->handle}, get_request_for(*consumer),
                        [this, consumer](const Outcome<engine::Delivery>& delivery) {
                            conclude(*consumer, delivery);
                            hold_up_.reset();
                            serve();
                        });
    }
    is_serving_ = false;
}

wire::GetCall Pusher::call_for(const Consumer& consumer) {
    const MessageRequest& request = consumer.request;
    wire::GetCall call = request.selection.get;
    const bool browses_on = consumer.has_browsed && (request.options & MQGMO_BROWSE_NEXT) != 0;
    call.options.options =
        (browses_on ? request.options & ~MQGMO_BROWSE_FIRST : first_options(request.options)) &
        ~MQGMO_WAIT;
    call.length = request.longest == MQCBD_FULL_MSG_LENGTH
                      ? INT32_MAX
                      : static_cast<std::uint32_t>(request.longest);
    return call;
}

engine::GetRequest Pusher::get_request_for(const Consumer& consumer) const {
    engine::GetRequest request = request_for(call_for(consumer), outlet_);
    if (consumer.request.longest == MQCBD_FULL_MSG_LENGTH) {
        request.transfer_limit = UINT32_MAX;
    }
    return request;
}

void Pusher::conclude(Consumer& consumer, const Outcome<engine::Delivery>& delivery) {
    if (delivery) {
        push_message(consumer, *delivery);
        return;
    }
    const Reason reason = delivery.error().reason;
    if (reason == Reason::no_msg_available && !consumer.has_waited_enough) {
        consumer.reported = consumer.reported == reason ? reason : Reason::none;
    } else if (reason != Reason::get_inhibited || consumer.reported != reason) {
        report(consumer, delivery.error());
    }
}

wire::PushHeader Pusher::next_header(Consumer& consumer) {
    withdraw(consumer);
    may_go_ahead_ = false;
    return {.version = outlet_.peer_is_quoin() ? wire::push_version_with_options : 1,
            .handle = consumer.handle,
            .number_on_handle = ++consumer.pushed,
            .number = ++pushed_,
            .selection = consumer.request.selection.index};
}

void Pusher::push_message(Consumer& consumer, const engine::Delivery& delivery) {
    wire::PushedFields fields{.has_options = outlet_.peer_is_quoin(),
                              .reason = delivery.warning,
                              .has_message = 1,
                              .get = call_for(consumer)};
    GetReply reply{fields.get};
    const ByteView body = fill(reply, delivery);
    fields.data_length = static_cast<std::uint32_t>(reply.extension.size() + body.size());
    consumer.reported = Reason::none;
    consumer.has_browsed |= delivery.warning != Reason::truncated_msg_failed;
    outlet_.start_write(header_).add_pushed(header_, next_header(consumer), fields, reply.extension,
                                            body);
    outlet_.send(&delivery.data);
}

/// IBM's client would hand a listener a pushed failure as an empty message, and tells it of no
/// notification. So it outwaits inhibited gets, and hears of anything else by losing its socket.
void Pusher::report(Consumer& consumer, const Refusal& refusal) {
    if (!refusal.explanation.empty()) {
        outlet_.log_refusal("A consumer's get", application_, refusal);
    }
    consumer.reported = refusal.reason;
    if (outlet_.peer_is_quoin()) {
        push_failure(consumer, refusal);
    } else if (refusal.reason == Reason::no_msg_available) {
        consumer.has_waited_enough = false;
    } else if (refusal.reason != Reason::get_inhibited &&
               refusal.reason != Reason::q_mgr_stopping) {
        outlet_.end_soon({wire::StatusCode::closed,
                          fmt::format("a message listener cannot go on after {}, and its client "
                                      "can be told in no other way",
                                      name_of(refusal.reason))});
    }
}

void Pusher::push_failure(Consumer& consumer, const Refusal& refusal) {
    wire::PushedFields fields{
        .has_options = true, .reason = refusal.reason, .get = call_for(consumer)};
    fields.get.length = 0;
    fields.get.options.properties_length = 0;
    outlet_.start_write(header_, refusal.explanation)
        .add_pushed(header_, next_header(consumer), fields, {}, {});
    outlet_.send();
}

}  // namespace quoin::channel
