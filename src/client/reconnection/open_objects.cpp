#include "client/reconnection/open_objects.hpp"

#include <limits>

#include "client/subscribing.hpp"

namespace quoin::client {
namespace {

using wire::SegmentType;

Outcome<MQHOBJ> outcome_of(Reply reply) {
    if (reply.verdict.failed()) {
        return refuse(reply.verdict.reason, std::move(reply.verdict.explanation));
    }
    return reply.handle;
}

Outcome<MQHOBJ> open_as(Channel& channel, wire::OpenCall call) {
    return outcome_of(channel.exchange({SegmentType::open}, call, call)).map([&](MQHOBJ handle) {
        channel.asynchronous_puts().note_open(handle, call);
        return handle;
    });
}

Outcome<void> close_again(Channel& channel, MQHOBJ handle) {
    channel.asynchronous_puts().note_close(handle);
    return outcome_of(channel.exchange({SegmentType::close, handle}, wire::CloseCall{}))
        .map([](MQHOBJ) {});
}

/// A temporary queue that is still there belongs to the lost connection, and will go with it.
Outcome<void> check_permanent(Channel& channel, const QueueName& name) {
    const wire::InquireCall question{.selectors = {MQIA_DEFINITION_TYPE}, .integer_count = 1};
    wire::AttributeList answer;
    Outcome<void> asked =
        open_as(channel, {.object = {.name = name}, .options = MQOO_INQUIRE})
            .and_then([&](MQHOBJ handle) {
                return outcome_of(
                           channel.exchange({SegmentType::inquire, handle}, question, answer))
                    .and_then([&](MQHOBJ) { return close_again(channel, handle); });
            });
    const bool is_temporary =
        asked ? answer.integers == std::vector<std::int32_t>{MQQDT_TEMPORARY_DYNAMIC}
              : asked.error().reason == Reason::unknown_object_name ||
                    asked.error().reason == Reason::q_deleted;
    if (is_temporary) {
        return refuse(Reason::object_in_use, "the lost connection still has its temporary queue");
    }
    return asked;
}

wire::SubscriptionDescriptor for_repeating(wire::SubscriptionDescriptor descriptor, bool is_durable,
                                           bool is_same_queue_manager) {
    std::int32_t& options = descriptor.options;
    options &= ~(MQSO_ALTER | MQSO_RESUME);
    if (is_durable) {
        // To make one anew where it has been deleted would hide the loss of its publications.
        options = (is_same_queue_manager ? options & ~MQSO_CREATE : options) | MQSO_RESUME;
    }
    // The retained publications have been delivered once.
    if ((options & MQSO_CREATE) != 0 && (options & MQSO_PUBLICATIONS_ON_REQUEST) == 0) {
        options |= MQSO_NEW_PUBLICATIONS_ONLY;
    }
    // On a queue of its own choice, the application may pick out publications by their CorrelId.
    if ((options & MQSO_CREATE) != 0 && (options & MQSO_MANAGED) == 0) {
        options |= MQSO_SET_CORREL_ID;
    }
    return descriptor;
}

bool is_lasting(Reason reason) {
    switch (reason) {
        case Reason::connection_broken:
        case Reason::q_mgr_quiescing:
        case Reason::q_mgr_stopping:
        // The queue manager may not have noticed yet that the last connection is lost.
        case Reason::object_in_use:
        case Reason::subscription_in_use:
        case Reason::sub_already_exists:
            return false;
        default:
            return true;
    }
}

Obstacle obstacle_at(const wire::OpenCall& open, Refusal refusal) {
    const wire::ObjectDescriptor& object = open.object;
    refusal.explanation.insert(0, "cannot open '" + std::string{object.name.view()} +
                                      object.object_string.text + "' again: ");
    return {.refusal = refusal,
            .is_lasting = is_lasting(refusal.reason),
            .type = object.type,
            .name = object.name,
            .queue_manager = object.queue_manager,
            .topic_string = object.object_string.text,
            .open_options = open.options};
}

Obstacle obstacle_at(const wire::SubscriptionDescriptor& descriptor, Refusal refusal) {
    refusal.explanation.insert(0, "cannot subscribe again: ");
    return {.refusal = refusal,
            .is_lasting = is_lasting(refusal.reason),
            .type = MQOT_TOPIC,
            .name = descriptor.object_name,
            .topic_string = descriptor.object_string.text,
            .subscription_name = descriptor.name.text,
            .subscription_options = descriptor.options};
}

}  // namespace

MQHOBJ OpenObjects::server_handle(MQHOBJ own) const {
    const auto found = server_handles_.find(own);
    if (found != server_handles_.end()) {
        return found->second;
    }
    return own == MQHO_NONE ? MQHO_NONE : MQHO_UNUSABLE_HOBJ;
}

MQHOBJ OpenObjects::own_handle(MQHOBJ server) const {
    for (const auto& [own, known] : server_handles_) {
        if (known == server) {
            return own;
        }
    }
    return MQHO_UNUSABLE_HOBJ;
}

MQHOBJ OpenObjects::add(MQHOBJ server) {
    do {
        latest_ = latest_ == std::numeric_limits<MQHOBJ>::max() ? 1 : latest_ + 1;
    } while (is_open(latest_) || subscriptions_.contains(latest_));
    server_handles_.emplace(latest_, server);
    return latest_;
}

MQHOBJ OpenObjects::note_open(wire::OpenCall request, const wire::OpenCall& answer, MQHOBJ server) {
    const bool is_dynamic =
        request.object.type == MQOT_Q && answer.object.name != request.object.name;
    if (is_dynamic) {
        request.object.dynamic_name = answer.object.name;
    }
    const MQHOBJ own = add(server);
    opened_.emplace(own, Opened{std::move(request), is_dynamic});
    return own;
}

wire::SubscriptionHandles OpenObjects::note_subscription(const wire::SubscribeCall& request,
                                                         const wire::SubscribeCall& answer) {
    const std::int32_t options = answer.descriptor.options;
    Subscribed subscribed{.descriptor = request.descriptor,
                          .is_durable = (options & MQSO_DURABLE) != 0,
                          .destination = request.handles.destination};
    subscribed.descriptor.correlation_id = answer.descriptor.correlation_id;
    if ((options & MQSO_MANAGED) != 0 || subscribed.destination == MQHO_NONE) {
        subscribed.has_own_destination = true;
        subscribed.destination = add(answer.handles.destination);
    } else if (const auto found = opened_.find(subscribed.destination); found != opened_.end()) {
        subscribed.queue = found->second;
    }
    const wire::SubscriptionHandles own{add(answer.handles.subscription), subscribed.destination};
    subscriptions_.emplace(own.subscription, std::move(subscribed));
    return own;
}

void OpenObjects::note_close(MQHOBJ own, MQLONG options) {
    server_handles_.erase(own);
    opened_.erase(own);
    std::erase_if(subscriptions_, [&](const auto& numbered) {
        const auto& [handle, subscribed] = numbered;
        const bool is_removed = handle == own && (options & MQCO_REMOVE_SUB) != 0;
        const bool leads_to_open_queue = subscribed.is_durable && !is_removed &&
                                         subscribed.has_own_destination &&
                                         is_open(subscribed.destination);
        return !is_open(handle) && !leads_to_open_queue;
    });
}

Outcome<MQHOBJ> OpenObjects::reopen(Channel& channel, const Opened& opened) {
    Outcome<MQHOBJ> handle = open_as(channel, opened.request);
    if (handle || !opened.is_dynamic || handle.error().reason != Reason::object_already_exists) {
        return handle;
    }
    wire::OpenCall by_name = opened.request;
    by_name.object.name = by_name.object.dynamic_name;
    return check_permanent(channel, by_name.object.name).and_then([&] {
        return open_as(channel, by_name);
    });
}

/// A handle that the application has closed is needed for a moment, if the other one is open.
Outcome<void> OpenObjects::resubscribe(Channel& channel, MQHOBJ own, const Subscribed& subscribed,
                                       bool is_same_queue_manager) {
    const bool is_destination_open = is_open(subscribed.destination);
    const bool borrows = !is_destination_open && subscribed.queue;
    Outcome<MQHOBJ> destination =
        subscribed.has_own_destination ? MQHO_NONE : server_handle(subscribed.destination);
    if (borrows) {
        Opened for_output = *subscribed.queue;
        for_output.request.options = MQOO_OUTPUT;
        destination = reopen(channel, for_output);
    }
    if (!destination) {
        return failure_of(destination);
    }
    const wire::SubscribeCall request{
        {.destination = *destination},
        for_repeating(subscribed.descriptor, subscribed.is_durable, is_same_queue_manager)};
    wire::SubscribeCall answer;
    const auto keep_or_close = [&](MQHOBJ handle, MQHOBJ server) -> Outcome<void> {
        if (!is_open(handle)) {
            return close_again(channel, server);
        }
        server_handles_[handle] = server;
        return {};
    };
    return outcome_of(exchange_subscription(channel, request, answer))
        .and_then([&](MQHOBJ) { return keep_or_close(own, answer.handles.subscription); })
        .and_then([&] {
            if (subscribed.has_own_destination) {
                return keep_or_close(subscribed.destination, answer.handles.destination);
            }
            return borrows ? close_again(channel, *destination) : Outcome<void>{};
        });
}

bool OpenObjects::matters(MQHOBJ own, const Obstacle& obstacle) const {
    return own != doubtful_ || !obstacle.is_lasting;
}

std::optional<Obstacle> OpenObjects::restore(Channel& channel, bool is_same_queue_manager) {
    for (auto& [own, server] : server_handles_) {
        server = MQHO_UNUSABLE_HOBJ;
    }
    for (const auto& [own, opened] : opened_) {
        if (const Outcome<MQHOBJ> server = reopen(channel, opened)) {
            server_handles_[own] = *server;
        } else if (Obstacle met = obstacle_at(opened.request, server.error()); matters(own, met)) {
            return met;
        }
    }
    for (const auto& [own, subscribed] : subscriptions_) {
        if (const auto made = resubscribe(channel, own, subscribed, is_same_queue_manager); !made) {
            if (Obstacle met = obstacle_at(subscribed.descriptor, made.error());
                matters(own, met)) {
                return met;
            }
        }
    }
    return std::nullopt;
}

}  // namespace quoin::client
