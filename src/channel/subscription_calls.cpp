// A conversation's calls on subscriptions.

#include "wire/subscription_calls.hpp"

#include <cmqcfc.h>

#include "channel/conversation.hpp"
#include "channel/translation.hpp"
#include "engine/topics/requests.hpp"
#include "wire/subscription_extras.hpp"

namespace quoin::channel {
namespace {

using engine::HandleId;

engine::SubscribeRequest subscribe_request_for(const auto& fields) {
    const wire::SubscriptionDescriptor& given = fields.descriptor;
    engine::SubscribeRequest request{.descriptor = {.options = {given.options},
                                                    .object_name = given.object_name,
                                                    .alternate_user = given.alternate_user,
                                                    .expiry = given.expiry,
                                                    .topic_string = given.object_string.text,
                                                    .name = given.name.text,
                                                    .user_data = given.user_data.text,
                                                    .correlation_id = given.correlation_id,
                                                    .priority = given.priority,
                                                    .accounting_token = given.accounting_token,
                                                    .application_data = given.application_data,
                                                    .selection = given.selection.text,
                                                    .level = given.level},
                                     .destination = HandleId{fields.handles.destination}};
    if constexpr (requires { fields.is_shared; }) {
        request.is_shared = fields.is_shared;
    }
    return request;
}

void fill(wire::SubscriptionDescriptor& reply, const engine::Subscribed& subscribed) {
    const engine::SubscriptionDescriptor& now = subscribed.descriptor;
    reply.options = now.options.bits;
    reply.object_name = now.object_name;
    reply.expiry = now.expiry;
    reply.correlation_id = now.correlation_id;
    reply.priority = now.priority;
    reply.accounting_token = now.accounting_token;
    reply.application_data = now.application_data;
    reply.level = now.level;
    fill_if_wanted(reply.object_string, now.topic_string);
    fill_if_wanted(reply.user_data, now.user_data);
    fill_if_wanted(reply.selection, now.selection);
    fill_if_wanted(reply.resolved_object_string, subscribed.full_topic_string);
}

/// For a ConnectionConsumer, which alone opens the queue to mark its messages.
void fill_extras(wire::PrivateSubscribe& reply, const engine::Subscribed& subscribed) {
    wire::SubscriptionExtras extras{reply.extras};
    if (subscribed.destination && (extras.open_options() & MQOO_CO_OP) != 0) {
        // Unless the subscriber chose another, this is the subscription's identifier.
        const CorrelationId& identifier = subscribed.descriptor.correlation_id;
        const engine::ResolvedName& name = subscribed.destination->resolved;
        extras.fill(identifier, name.queue_manager, name.queue);
    }
}

void fill_extras(wire::SubscribeCall& /*reply*/, const engine::Subscribed& /*subscribed*/) {}

Outcome<QueueName> queue_of(const engine::QueueManager& queue_manager, ByteView identifier) {
    const std::string wanted = to_hex(identifier);
    for (const auto& each : queue_manager.describe_all(objects::Family::subscription, "")) {
        if (each.text(MQBACF_SUB_ID) == wanted) {
            return QueueName{each.text(MQCACF_DESTINATION)};
        }
    }
    return refuse(Reason::no_subscription, "no subscription has the identifier " + wanted);
}

}  // namespace

template <typename Fields>
void Conversation::subscribe_with(const Fields& fields) {
    connection_->subscribe(
        subscribe_request_for(fields),
        [this, reply = fields](const Outcome<engine::Subscribed>& subscribed) mutable {
            if (!subscribed) {
                answer(reply, subscribed.error());
                return;
            }
            fill(reply.descriptor, *subscribed);
            fill_extras(reply, *subscribed);
            reply.handles.subscription = static_cast<std::int32_t>(subscribed->subscription);
            if (subscribed->destination) {
                reply.handles.destination =
                    static_cast<std::int32_t>(subscribed->destination->handle);
            }
            handle_ = reply.handles.destination;
            answer(reply);
        });
}

void Conversation::subscribe(Call& call) {
    auto fields = call.fields.read<wire::SubscribeCall>();
    if (call.fields.ok()) {
        // IBM's client gives the application's own queue as the call's handle.
        if (fields.handles.destination == MQHO_NONE && handle_ > 0) {
            fields.handles.destination = handle_;
        }
        subscribe_with(fields);
    }
}

void Conversation::private_subscribe(Call& call, const wire::PrivateEnvelope& envelope) {
    auto fields = call.fields.read<wire::PrivateSubscribe>();
    if (!call.fields.ok()) {
        return;
    }
    fields.envelope = envelope;
    fields.handles.destination = handle_;
    // To the application, and so in the log, it is an ordinary MQSUB.
    verb_ = find_verb(wire::SegmentType::subscribe);
    const wire::SubscriptionExtras extras{fields.extras};
    if (!extras.only_opens()) {
        subscribe_with(fields);
        return;
    }
    const auto queue = queue_of(outlet_.environment().queue_manager, extras.identifier());
    if (!queue) {
        answer(fields, queue.error());
        return;
    }
    connection_->open({.name = *queue}, {extras.open_options() | MQOO_SAVE_ALL_CONTEXT},
                      [this, reply = fields](const Outcome<engine::Opened>& opened) {
                          answer_with(reply, opened.map([&](const engine::Opened& open) {
                              handle_ = static_cast<std::int32_t>(open.handle);
                              return Reason::none;
                          }));
                      });
}

void Conversation::request_publications(Call& call) {
    const auto fields = call.fields.read<wire::PublicationRequestCall>();
    if (!call.fields.ok()) {
        return;
    }
    connection_->request_publications(
        HandleId{handle_}, {fields.action, fields.options},
        [this, reply = fields](const Outcome<std::int32_t>& sent) mutable {
            if (!sent) {
                answer(reply, sent.error());
                return;
            }
            reply.publication_count = *sent;
            answer(reply);
        });
}

}  // namespace quoin::channel
