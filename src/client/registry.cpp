#include "client/registry.hpp"

#include <algorithm>

#include "client/properties/transfer.hpp"
#include "client/reconnection/recovery.hpp"
#include "client/structures.hpp"

namespace quoin::client {
namespace {

using wire::Notification;
using wire::SegmentType;

/// What becomes of a consumer whose get ended so. Where the same would happen again at once, it is
/// suspended.
MQLONG state_after(MQLONG completion, Reason reason) {
    switch (reason) {
        case Reason::no_msg_available:
            return MQCS_NONE;
        case Reason::get_inhibited:
            return MQCS_SUSPENDED_TEMPORARY;
        case Reason::truncated_msg_failed:
        case Reason::data_length_error:
        case Reason::syncpoint_limit_reached:
        case Reason::uow_not_available:
            return MQCS_SUSPENDED_USER_ACTION;
        default:
            return completion == MQCC_FAILED ? MQCS_SUSPENDED : MQCS_NONE;
    }
}

Occasion occasion_of(const wire::PushedFields& fields, MQLONG options) {
    Occasion occasion{.completion = MQCC_FAILED, .reason = fields.reason};
    if (fields.has_message != 0) {
        constexpr MQLONG browses =
            MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR;
        const bool stays =
            (options & browses) != 0 || fields.reason == Reason::truncated_msg_failed;
        occasion.call_type = stays ? MQCBCT_MSG_NOT_REMOVED : MQCBCT_MSG_REMOVED;
        occasion.completion = fields.reason == Reason::none ? MQCC_OK : MQCC_WARNING;
    }
    occasion.state = state_after(occasion.completion, occasion.reason);
    return occasion;
}

void conclude_get(Channel& channel, const Registration& consumer, wire::PushedFields& fields) {
    const Verdict last =
        recovery::conclude_get(channel, consumer.definition.get.options.options,
                               consumer.sent_options, fields.reason, fields.get.descriptor.fields);
    if (last.reason != Reason::none) {
        fields.reason = last.reason;
        fields.has_message = last.failed() ? 0 : 1;
    }
}

}  // namespace

Registration* Registry::find(MQHOBJ handle) {
    const auto found = std::ranges::find(registrations_, handle, &Registration::handle);
    return found == registrations_.end() || found->is_deregistered ? nullptr : &*found;
}

bool Registry::has_active_consumer() const {
    return std::ranges::any_of(registrations_, [](const Registration& registration) {
        return registration.is_consumer() && registration.is_active();
    });
}

Registration& Registry::define(MQHOBJ handle, const CallbackDefinition& definition, void* area) {
    const auto found = std::ranges::find(registrations_, handle, &Registration::handle);
    Registration& registration = found != registrations_.end()
                                     ? *found
                                     : registrations_.emplace_back(Registration{.handle = handle});
    if (found == registrations_.end() || registration.is_deregistered) {
        registration.area = area;
        registration.is_suspended = registration.is_deregistered = false;
    }
    withdraw(registration);
    registration.definition = definition;
    registration.server_has_selection = false;
    return registration;
}

void Registry::withdraw(Registration& registration) {
    if (registration.server_has_selection &&
        std::ranges::find(withdrawn_, registration.handle) == withdrawn_.end()) {
        withdrawn_.push_back(registration.handle);
    }
    registration.server_has_request = false;
}

void Registry::suspend(Registration& registration) {
    registration.is_suspended = true;
    withdraw(registration);
}

void Registry::deregister(Registration& registration) {
    registration.is_deregistered = true;
    withdraw(registration);
}

void Registry::deregister_all() {
    for (Registration& registration : registrations_) {
        deregister(registration);
    }
}

void Registry::note_closed(MQHOBJ handle) {
    for (Registration& registration : registrations_) {
        if (registration.handle == handle) {
            registration.is_deregistered = true;
            registration.handle = MQHO_UNUSABLE_HOBJ;
        }
    }
}

void Registry::add_requests(Channel& channel) {
    for (const MQHOBJ handle : std::exchange(withdrawn_, {})) {
        channel.add_flow(SegmentType::notification,
                         Notification{recovery::server_handle(channel, handle),
                                      Notification::Code::consumer_state});
    }
    for (Registration& consumer : registrations_) {
        const CallbackDefinition& definition = consumer.definition;
        const MQLONG options = recovery::guarded(channel, definition.get.options.options);
        if (!consumer.is_consumer() || !consumer.is_active() ||
            (consumer.server_has_request && consumer.sent_options == options)) {
            continue;
        }
        consumer.server_has_request = true;
        consumer.sent_options = options;
        const bool is_known = std::exchange(consumer.server_has_selection, true);
        channel.add_flow(
            SegmentType::request_messages,
            wire::MessageRequest{.version = wire::push_version_with_options,
                                 .handle = recovery::server_handle(channel, consumer.handle),
                                 .longest = definition.longest,
                                 .options = options,
                                 .wait_interval = definition.get.options.wait_interval,
                                 .flags = is_known ? 0 : wire::MessageRequest::has_selection,
                                 .selection = {.get = definition.get}});
    }
}

void Registry::forget_requests() {
    withdrawn_.clear();
    for (Registration& registration : registrations_) {
        registration.server_has_selection = registration.server_has_request = false;
    }
}

void Registry::make_owed_calls(bool is_started) {
    // Any call may leave more owed, to callbacks that have been passed already.
    while (std::ranges::any_of(registrations_, [&](Registration& registration) {
        return make_owed_call(registration, is_started);
    })) {
    }
}

/// Says whether one was owed. If so, the registration may have gone.
bool Registry::make_owed_call(Registration& registration, bool is_started) {
    if (!std::exchange(registration.has_had_register_call, true)) {
        call_if_asked(registration, MQCBDO_REGISTER_CALL, {MQCBCT_REGISTER_CALL});
    } else if (!registration.is_deregistered) {
        if (!is_started || !registration.is_consumer() ||
            std::exchange(registration.is_started, true)) {
            return false;
        }
        call_if_asked(registration, MQCBDO_START_CALL, {MQCBCT_START_CALL});
    } else if (std::exchange(registration.is_started, false)) {
        call_if_asked(registration, MQCBDO_STOP_CALL, {MQCBCT_STOP_CALL});
    } else {
        Registration last = registration;
        registrations_.remove_if([&](const Registration& each) { return &each == &registration; });
        call_if_asked(last, MQCBDO_DEREGISTER_CALL, {MQCBCT_DEREGISTER_CALL});
    }
    return true;
}

void Registry::make_stop_calls(Reason reason) {
    const bool failed = reason != Reason::none;
    for (Registration& registration : registrations_) {
        if (std::exchange(registration.is_started, false)) {
            call_if_asked(registration, MQCBDO_STOP_CALL,
                          {MQCBCT_STOP_CALL, failed ? MQCC_FAILED : MQCC_OK, reason,
                           failed ? MQCS_STOPPED : MQCS_NONE});
        }
    }
}

void Registry::deliver(Channel& channel, Registration& consumer, Pushed& pushed) {
    const CallbackDefinition& definition = consumer.definition;
    if (pushed.fields.has_message != 0) {
        conclude_get(channel, consumer, pushed.fields);
    }
    consumer.server_has_request = false;
    if (pushed.fields.reason == Reason::connection_broken) {
        // The message will come again after the reconnection.
        return;
    }
    Occasion occasion = occasion_of(pushed.fields, definition.get_options.Options);
    if (occasion.state == MQCS_SUSPENDED || occasion.state == MQCS_SUSPENDED_USER_ACTION) {
        suspend(consumer);
    }
    if (pushed.fields.has_message == 0) {
        call(consumer, occasion);
        return;
    }
    const wire::GetCall& got = pushed.fields.get;
    const std::size_t properties = got.options.properties_length;
    Contents contents{definition.descriptor, definition.get_options,
                      pushed.data().subspan(properties), static_cast<MQLONG>(got.length)};
    fill_after_get(contents.descriptor, got.descriptor);
    fill(contents.options, got.options);
    contents.options.ReturnedLength = static_cast<MQLONG>(contents.buffer.size());
    if (auto receiver = PropertyReceiver::from(channel, definition.get_options)) {
        receiver->receive(got.descriptor, pushed.data().first(properties));
    } else if (occasion.reason == Reason::none) {
        // The handle has been deleted, but the message is off its queue and must not be lost.
        occasion.completion = MQCC_WARNING;
        occasion.reason = receiver.error().reason;
    }
    call(consumer, occasion, contents);
}

bool Registry::tell_event_handler(const Occasion& occasion) {
    Registration* handler = find(MQHO_NONE);
    if (handler != nullptr && handler->is_active()) {
        call(*handler, occasion);
    }
    return handler != nullptr;
}

void Registry::tell_consumers(const Occasion& occasion) {
    for (Registration& registration : registrations_) {
        if (registration.is_started && registration.is_active()) {
            call(registration, occasion);
        }
    }
}

void Registry::tell_of_possible_loss() {
    for (Registration& consumer : registrations_) {
        if (std::exchange(consumer.server_has_request, false) &&
            recovery::may_lose_message(consumer.sent_options)) {
            call(consumer, {.completion = MQCC_FAILED, .reason = Reason::call_interrupted});
        }
    }
}

void Registry::call_if_asked(Registration& registration, MQLONG option, const Occasion& occasion) {
    if ((registration.definition.options & option) != 0) {
        call(registration, occasion);
    }
}

void Registry::call(Registration& registration, const Occasion& occasion) {
    Contents nothing{registration.definition.descriptor, registration.definition.get_options};
    nothing.options.ReturnedLength = 0;
    call(registration, occasion, nothing);
}

void Registry::call(Registration& registration, const Occasion& occasion, Contents contents) {
    void* const area = registration.area;
    MQCBC context{.StrucId = {'C', 'B', 'C', ' '},
                  .Version = MQCBC_CURRENT_VERSION,
                  .CallType = occasion.call_type,
                  .Hobj = registration.handle,
                  .CallbackArea = area,
                  .ConnectionArea = connection_area_,
                  .CompCode = occasion.completion,
                  .Reason = static_cast<MQLONG>(occasion.reason),
                  .State = occasion.state,
                  .DataLength = contents.length,
                  .BufferLength = static_cast<MQLONG>(contents.buffer.size())};
    if (occasion.reconnect_delay != nullptr) {
        context.ReconnectDelay = *occasion.reconnect_delay;
    }
    const bool is_consumer = registration.is_consumer();
    registration.definition.function(connection_, is_consumer ? &contents.descriptor : nullptr,
                                     is_consumer ? &contents.options : nullptr,
                                     contents.buffer.empty() ? nullptr : contents.buffer.data(),
                                     &context);
    // If the callback left its area alone, it may have registered anew with another.
    if (context.CallbackArea != area) {
        registration.area = context.CallbackArea;
    }
    connection_area_ = context.ConnectionArea;
    if (occasion.reconnect_delay != nullptr) {
        *occasion.reconnect_delay = context.ReconnectDelay;
    }
}

}  // namespace quoin::client
