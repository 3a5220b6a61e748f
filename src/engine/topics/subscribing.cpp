#include "engine/topics/subscribing.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/authority/checks.hpp"
#include "engine/authority/service.hpp"
#include "engine/closing.hpp"
#include "engine/events/events.hpp"
#include "engine/opening.hpp"
#include "engine/topics/catching_up.hpp"
#include "engine/topics/descriptors.hpp"
#include "engine/topics/publishing.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

Outcome<void> check_resumable(const ConnectionState& connection, const Subscription& subscription,
                              const SubscribeRequest& request) {
    const SubscriptionDescriptor& descriptor = request.descriptor;
    if (!descriptor.options.has(MQSO_RESUME | MQSO_ALTER)) {
        return refuse(Reason::sub_already_exists,
                      fmt::format("{} exists; add MQSO_RESUME to use it", subscription.describe()));
    }
    if (descriptor.options.has(MQSO_CREATE) && request.is_shared != subscription.manner.is_shared) {
        return refuse(Reason::sub_already_exists,
                      fmt::format("{} exists, and is {}shared", subscription.describe(),
                                  request.is_shared ? "not " : ""));
    }
    if (!subscription.holders.empty() && !(request.is_shared && subscription.manner.is_shared)) {
        return refuse(Reason::subscription_in_use,
                      fmt::format("{} is open, and can have only one handle; DISPLAY SBSTATUS "
                                  "shows the connection",
                                  subscription.describe()));
    }
    if (subscription.definition.integer(MQIACF_VARIABLE_USER_ID) == MQVU_FIXED_USER &&
        subscription.identity.user != subscriber_of(connection.application, descriptor)) {
        return refuse(Reason::identity_mismatch,
                      fmt::format("{} belongs to user '{}'; ALTER SUB with VARUSER(ANY) would let "
                                  "others use it",
                                  subscription.describe(), subscription.identity.user.view()));
    }
    return {};
}

/// An application that resumes may open the queue for itself, with other options.
Outcome<void> check_same_destination(const ConnectionState& connection,
                                     const Subscription& subscription, HandleId given) {
    if (subscription.is_managed() || given == HandleId{MQHO_NONE}) {
        return {};
    }
    const Outcome<Handle*> handle = connection.handles.find(given);
    if (!handle || (*handle)->opened_as().name != subscription.destination()) {
        return refuse(Reason::hobj_error,
                      fmt::format("Hobj must be MQHO_NONE, or a handle on {}, the queue of {}",
                                  subscription.destination().view(), subscription.describe()));
    }
    return {};
}

Outcome<void> resume(const ConnectionState& connection, Subscription& subscription,
                     const SubscribeRequest& request) {
    Subscriptions& subscriptions = connection.core.topics->subscriptions;
    return check_resumable(connection, subscription, request).and_then([&]() -> Outcome<void> {
        if (!request.descriptor.options.has(MQSO_ALTER)) {
            return check_same_destination(connection, subscription, request.destination);
        }
        return altered_definition(connection, request, subscription)
            .and_then([&](objects::Definition definition) {
                return subscriptions.alter(subscription, std::move(definition));
            })
            .map([&] { subscriptions.renew(subscription); });
    });
}

Outcome<SubscriptionReference> create(const ConnectionState& connection,
                                      const SubscribeRequest& request) {
    const SubscribeOptions options = request.descriptor.options;
    if (!options.has(MQSO_CREATE)) {
        return refuse(Reason::no_subscription,
                      fmt::format("there is no subscription '{}'; add MQSO_CREATE to make it",
                                  request.descriptor.name));
    }
    return new_definition(connection, request).and_then([&](objects::Definition definition) {
        return connection.core.topics->subscriptions.create(
            std::move(definition), {options.has(MQSO_GROUP_SUB), request.is_shared,
                                    options.has(MQSO_NEW_PUBLICATIONS_ONLY)});
    });
}

Outcome<Opened> open_destination(ConnectionState& connection, const Subscription& subscription) {
    const ObjectReference queue{
        .name = subscription.destination(),
        .queue_manager = QueueManagerName{subscription.definition.text(MQCACF_DESTINATION_Q_MGR)}};
    // An application server's consumer browses with co-operative marks.
    constexpr std::int32_t browse = MQOO_BROWSE | MQOO_CO_OP;
    if (subscription.is_managed()) {
        using security::Authority;
        connection.core.authority->lend(connection.application.identity, queue.name.view(),
                                        {Authority::get, Authority::browse, Authority::inquire});
        return open_object(connection, queue,
                           {MQOO_INPUT_SHARED | browse | MQOO_INQUIRE | MQOO_SAVE_ALL_CONTEXT});
    }
    // The first open refuses a model, of which the second would make a queue.
    return open_for_own_put(connection.core, queue.name, queue.queue_manager)
        .and_then([&](const auto& /*handle*/) {
            return open_object(connection, queue, {MQOO_INPUT_AS_Q_DEF | browse});
        })
        .map_error([&](const Refusal& cause) {
            return Refusal{
                cause.reason == Reason::not_authorized ? cause.reason : Reason::invalid_destination,
                fmt::format("the queue of {} cannot be opened: {}", subscription.describe(),
                            cause.explanation)};
        });
}

Outcome<Subscribed> open_handles(ConnectionState& connection,
                                 const SubscriptionReference& subscription,
                                 const SubscribeRequest& request) {
    const SubscriptionDescriptor& asked = request.descriptor;
    const WallTime now = connection.core.runtime.wall_time();
    Subscribed answer{.descriptor = describe(*subscription, asked, now),
                      .full_topic_string = subscription->pattern.text()};
    auto handle = std::make_unique<Handle>(OpenOptions{}, nullptr, nullptr, false);
    handle->subscription = subscription;
    const Handle* holder = handle.get();
    answer.subscription = connection.handles.add(std::move(handle));
    if (subscription->is_managed() || request.destination == HandleId{MQHO_NONE}) {
        Outcome<Opened> opened = open_destination(connection, *subscription);
        if (!opened) {
            connection.handles.remove(answer.subscription);
            return failure_of(opened);
        }
        answer.destination = std::move(*opened);
    }
    subscription->holders.emplace_back(holder, connection.id);
    subscription->resumed_at = now;
    return answer;
}

/// Leaves nothing of a new subscription whose MQSUB has failed after all.
void undo(ConnectionState& connection, Subscription& subscription,
          const Outcome<Subscribed>& opened) {
    connection.core.topics->subscriptions.remove(subscription);
    if (opened) {
        connection.handles.remove(opened->subscription);
        if (opened->destination) {
            release_handle(connection.core, connection.handles.remove(opened->destination->handle));
        }
    }
}

void start(Call<Subscribed> call, const SubscriptionReference& subscription,
           const SubscribeRequest& request) {
    Outcome<Subscribed> opened = open_handles(call.connection(), subscription, request);
    if (!opened) {
        undo(call.connection(), *subscription, opened);
    }
    if (!opened ||
        request.descriptor.options.has(MQSO_NEW_PUBLICATIONS_ONLY | MQSO_PUBLICATIONS_ON_REQUEST)) {
        call.answer_when_settled(std::move(opened));
        return;
    }
    Core& core = call.core();
    send_retained(core, subscription,
                  [call = std::move(call), subscription,
                   opened = std::move(opened)](const Outcome<std::int32_t>& sent) mutable {
                      if (!sent) {
                          undo(call.connection(), *subscription, opened);
                          opened = failure_of(sent);
                      }
                      call.answer_when_settled(std::move(opened));
                  });
}

Outcome<void> check_request(const Core& core, const Handle& handle, PublicationRequest request) {
    if (!handle.subscription) {
        return refuse(Reason::hobj_error, "the handle is not the Hsub of a subscription");
    }
    if (request.action != MQSR_ACTION_PUBLICATION) {
        return refuse(Reason::action_error, "the only action is MQSR_ACTION_PUBLICATION");
    }
    if ((request.options & ~MQSRO_FAIL_IF_QUIESCING) != 0) {
        return refuse(Reason::options_error, "the only option is MQSRO_FAIL_IF_QUIESCING");
    }
    const Subscription& subscription = *handle.subscription;
    if (subscription.is_removed) {
        return refuse(Reason::invalid_subscription,
                      fmt::format("{} has expired", subscription.describe()));
    }
    return core.check_quiescing(request.options != 0)
        .and_then([&] { return check_publish_subscribe(core); })
        .and_then([&] {
            return core.topics->objects.rules_for(subscription.pattern.root())
                .check(MQIA_INHIBIT_SUB, MQTA_SUB_INHIBITED, "ENABLED", Reason::sub_inhibited);
        });
}

}  // namespace

void subscribe_to_topic(Call<Subscribed> call, const SubscribeRequest& request) {
    ConnectionState& connection = call.connection();
    Core& core = connection.core;
    const SubscriptionDescriptor& asked = request.descriptor;
    const Outcome<void> allowed =
        check_descriptor(asked)
            .and_then([&] {
                return connection.check_quiescing(asked.options.has(MQSO_FAIL_IF_QUIESCING));
            })
            .and_then([&] { return check_publish_subscribe(core); })
            .and_then([&] { return check_handle_limit(connection); })
            .and_then([&] {
                return authorize_subscription(connection, request,
                                              core.topics->subscriptions.find(asked.name).get())
                    .or_else([&](const Refusal&) {
                        core.events->note_refused_subscription(
                            connection.application, asked.object_name.view(), asked.topic_string,
                            asked.options.bits);
                    });
            });
    if (!allowed) {
        call.answer(failure_of(allowed));
    } else if (const SubscriptionReference old = core.topics->subscriptions.find(asked.name)) {
        call.answer_when_settled(resume(connection, *old, request).and_then([&] {
            return open_handles(connection, old, request);
        }));
    } else if (const Outcome<SubscriptionReference> made = create(connection, request)) {
        start(std::move(call), *made, request);
    } else {
        call.answer_when_settled(failure_of(made));
    }
}

void request_publications(Call<std::int32_t> call, HandleId handle, PublicationRequest request) {
    Core& core = call.core();
    const Outcome<SubscriptionReference> subscription =
        call.connection().handles.find(handle).and_then([&](const Handle* open) {
            return check_request(core, *open, request).map([&] { return open->subscription; });
        });
    if (!subscription) {
        call.answer(failure_of(subscription));
        return;
    }
    send_retained(
        core, *subscription,
        [call = std::move(call)](Outcome<std::int32_t> sent) mutable {
            call.answer(sent == 0 ? refuse(Reason::no_retained_msg) : std::move(sent));
        },
        Occasion::request);
}

Outcome<void> apply_close_options(Core& core, const Handle& handle, CloseOptions options) {
    if (!handle.subscription) {
        return refuse(Reason::option_not_valid_for_type,
                      "MQCO_KEEP_SUB and MQCO_REMOVE_SUB are for the Hsub of a subscription");
    }
    if (options.has(MQCO_REMOVE_SUB)) {
        // One that is shared is not taken from its other handles.
        if (handle.subscription->holders.size() == 1) {
            core.topics->subscriptions.remove(*handle.subscription);
        }
    } else if (!handle.subscription->is_durable()) {
        return refuse(Reason::option_not_valid_for_type,
                      "MQCO_KEEP_SUB cannot keep a subscription that is not durable");
    }
    return {};
}

void release_subscription(Core& core, const Handle& handle) {
    Subscription& subscription = *handle.subscription;
    std::erase_if(subscription.holders,
                  [&](const auto& holder) { return holder.first == &handle; });
    if (subscription.is_managed() && subscription.holders.empty()) {
        core.authority->end_loans(subscription.destination().view());
    }
    if (!subscription.is_durable() && subscription.holders.empty()) {
        core.topics->subscriptions.remove(subscription);
    }
}

}  // namespace quoin::engine
