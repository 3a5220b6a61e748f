// A Pusher's gets, and what the client is told of how each ended.

#include "channel/get_request.hpp"
#include "channel/pusher.hpp"
#include "engine/watch.hpp"

namespace quoin::channel {
namespace {

using Code = wire::Notification::Code;

/// Ends a receiver's request. A get that meets this reason is tried again, where with no reason at
/// all it could return its last message a second time.
constexpr Reason ask_again = Reason::truncated_msg_failed;

}  // namespace

wire::GetCall Pusher::call_for(const Consumer& consumer, bool is_read_ahead) {
    const wire::MessageRequest& request = consumer.request;
    wire::GetCall call = request.selection.get;
    const bool browses_on = consumer.has_browsed && (request.options & MQGMO_BROWSE_NEXT) != 0;
    call.options.options =
        (browses_on ? request.options & ~MQGMO_BROWSE_FIRST : first_options(request.options)) &
        ~MQGMO_WAIT;
    // Nobody knows yet how long a buffer will be offered for a message that is read ahead.
    call.length = is_read_ahead || request.longest == MQCBD_FULL_MSG_LENGTH
                      ? INT32_MAX
                      : static_cast<std::uint32_t>(request.longest);
    return call;
}

engine::GetRequest Pusher::get_request_for(const Consumer& consumer, bool is_read_ahead) const {
    engine::GetRequest request = request_for(call_for(consumer, is_read_ahead), outlet_);
    request.is_read_ahead = is_read_ahead;
    if (consumer.request.longest == MQCBD_FULL_MSG_LENGTH) {
        request.transfer_limit = UINT32_MAX;
    }
    return request;
}

void Pusher::conclude(Consumer& consumer, const Outcome<engine::Delivery>& delivery,
                      bool is_read_ahead) {
    consumer.has_met_persistent = false;
    const bool is_allowed = delivery || delivery.error().reason == Reason::no_msg_available;
    if (is_allowed && std::exchange(consumer.needs_resuming, false)) {
        notify(consumer, Code::listener_resumed, Reason::get_enabled);
    }
    if (delivery) {
        push_message(consumer, *delivery, is_read_ahead);
    } else if (delivery.error().reason == Reason::persistent_not_allowed &&
               (consumer.is_in_get || !consumer.is_receiver)) {
        consumer.has_met_persistent = true;
        consumer.is_stirred = true;
        return;
    } else if (consumer.is_receiver) {
        refuse_receiver(consumer, delivery.error());
    } else {
        refuse_listener(consumer, delivery.error());
    }
    answer_last_look(consumer);
}

wire::PushHeader Pusher::next_header(Consumer& consumer) {
    may_go_ahead_ = false;
    return {.version = outlet_.peer_is_quoin() ? wire::push_version_with_options : 1,
            .handle = consumer.handle,
            .number_on_handle = ++consumer.pushed,
            .number = ++pushed_,
            .selection = consumer.request.selection.index};
}

void Pusher::push_message(Consumer& consumer, const engine::Delivery& delivery,
                          bool is_read_ahead) {
    wire::PushedFields fields{.has_options = outlet_.peer_is_quoin(),
                              .reason = delivery.warning,
                              .has_message = 1,
                              .get = call_for(consumer, is_read_ahead)};
    GetReply reply{fields.get};
    const ByteView body = fill(reply, delivery);
    fields.data_length = static_cast<std::uint32_t>(reply.extension.size() + body.size());
    const std::uint32_t sent_length = fields.data_length;
    if (!outlet_.peer_is_quoin()) {
        // In version 1 of the flow, the length that is sent comes before the whole length.
        std::swap(fields.get.length, fields.data_length);
    }
    const bool was_taken = delivery.warning != Reason::truncated_msg_failed;
    consumer.reported = Reason::none;
    consumer.has_browsed |= was_taken;
    outlet_.start_write(header_).add_pushed(header_, next_header(consumer), fields, reply.extension,
                                            body);
    outlet_.send(&delivery.data);

    if (!is_read_ahead) {
        consumer.window.note_all_arrived();
    }
    consumer.window.note_sent(pushed_, sent_length);
    // A persistent message may yet be backed out, and then nothing should have overtaken it.
    if (was_taken && delivery.descriptor.persistence != message::Persistence::persistent &&
        consumer.may_read_ahead() && consumer.interruption == Reason::none) {
        consumer.turn = ++turns_;
        consumer.is_stirred = true;
        consumer.is_in_get = false;
    } else {
        withdraw(consumer);
    }
}

void Pusher::refuse_listener(Consumer& consumer, const Refusal& refusal) {
    const Reason reason = refusal.reason;
    if (reason == Reason::no_msg_available && !consumer.has_waited_enough) {
        consumer.reported = consumer.reported == reason ? reason : Reason::none;
    } else if (reason != Reason::get_inhibited || consumer.reported != reason) {
        log(refusal);
        consumer.reported = reason;
        if (outlet_.peer_is_quoin()) {
            push_failure(consumer, refusal);
        } else {
            tell_of_failure(consumer, reason);
        }
    }
}

/// IBM's client would hand a listener a pushed failure as an empty message.
void Pusher::tell_of_failure(Consumer& consumer, Reason reason) {
    if (reason == Reason::object_damaged) {
        // The message has been set aside. Once told, the listener would never get the rest.
        consumer.is_stirred = true;
        return;
    }
    // The whole socket is told of these two.
    if (reason != Reason::q_mgr_quiescing && reason != Reason::q_mgr_stopping) {
        notify(consumer, Code::listener_failed, reason);
    }
    if (reason == Reason::get_inhibited) {
        consumer.needs_resuming = true;
    } else {
        consumer.is_finished = true;
        withdraw(consumer);
    }
}

void Pusher::push_failure(Consumer& consumer, const Refusal& refusal) {
    if (hides_restarts_ && outlet_.environment().afterwards == Afterwards::reconnect &&
        (refusal.reason == Reason::q_mgr_quiescing || refusal.reason == Reason::q_mgr_stopping)) {
        withdraw(consumer);
        return;
    }
    wire::PushedFields fields{.has_options = outlet_.peer_is_quoin(),
                              .reason = refusal.reason,
                              .get = call_for(consumer)};
    fields.get.length = 0;
    fields.get.options.properties_length = 0;
    withdraw(consumer);
    outlet_.start_write(header_, refusal.explanation)
        .add_pushed(header_, next_header(consumer), fields, {}, {});
    outlet_.send();
    if (consumer.is_receiver) {
        consumer.window.note_all_arrived();
        consumer.window.note_sent(pushed_, 0);
    }
}

/// A failure is pushed, as the client can miss a notification that comes before it starts to wait.
void Pusher::refuse_receiver(Consumer& consumer, const Refusal& refusal) {
    const bool is_empty = refusal.reason == Reason::no_msg_available;
    if (consumer.is_in_get || refusal.reason == Reason::object_damaged) {
        log(refusal);
    }
    const Reason reason = consumer.is_in_get && !is_empty ? refusal.reason : consumer.interruption;
    if (reason != Reason::none && consumer.is_in_get) {
        push_failure(consumer, {reason});
        if (consumer.has_read_ahead_buffer()) {
            notify(consumer, Code::get_failed, ask_again);
        }
    } else if (reason != Reason::none) {
        // If no get is waiting after all, this is forgotten, where a pushed failure would keep.
        notify(consumer, Code::get_failed, reason);
        withdraw(consumer);
    } else if (!is_empty || consumer.last_look) {
        // What stops read-ahead, the application will meet in its own time.
        pause_receiver(consumer);
    }
}

/// A client that has been sent nothing since its request would wait without asking again.
void Pusher::pause_receiver(Consumer& consumer) {
    if (consumer.has_read_ahead_buffer() && consumer.window.has_all_arrived()) {
        const bool is_over = consumer.last_look || consumer.is_finished;
        notify(consumer, Code::get_failed, is_over ? Reason::no_msg_available : ask_again);
    }
    withdraw(consumer);
}

void Pusher::answer_last_look(Consumer& consumer) {
    if (const auto request = std::exchange(consumer.last_look, std::nullopt)) {
        outlet_.send_flow(*request, wire::SegmentType::notification, wire::flag::whole,
                          wire::Notification{consumer.handle, Code::looked});
    }
}

void Pusher::notify(const Consumer& consumer, Code code, Reason reason) {
    outlet_.send_flow(header_, wire::SegmentType::notification, wire::flag::whole,
                      wire::Notification{consumer.handle, code, static_cast<std::int32_t>(reason)});
}

void Pusher::log(const Refusal& refusal) const {
    if (!refusal.explanation.empty()) {
        outlet_.log_refusal("A consumer's get", application_, refusal);
    }
}

}  // namespace quoin::channel
