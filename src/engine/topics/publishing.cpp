#include "engine/topics/publishing.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/places.hpp"
#include "engine/put_rules.hpp"
#include "engine/topics/publication.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;
using Audience = std::vector<Subscription*>;

constexpr std::int32_t reports_of_delivery = MQRO_EXCEPTION | MQRO_EXPIRATION | MQRO_COA | MQRO_COD;

Outcome<void> check_request(const Core& core, const Descriptor& descriptor,
                            const PutRequest& request) {
    if ((descriptor.group.flags & ~MQMF_SEGMENTATION_ALLOWED) != 0) {
        return refuse(Reason::msg_not_allowed_in_group,
                      "a publication cannot be a segment, or in a group");
    }
    if (request.publication_level < 0 || request.publication_level > 9) {
        return refuse(Reason::pmo_error, "PubLevel must be from 0 to 9");
    }
    if (request.options.has(MQPMO_SUPPRESS_REPLYTO) &&
        (descriptor.report & reports_of_delivery) != 0) {
        return refuse(Reason::missing_reply_to_q,
                      "a publication that asks for a report cannot use MQPMO_SUPPRESS_REPLYTO");
    }
    const std::int32_t limit = core.attribute(MQIA_MAX_MSG_LENGTH);
    if (std::cmp_greater(request.body.size(), limit)) {
        return refuse(Reason::msg_too_big_for_q_mgr,
                      fmt::format("the publication has {} bytes, and the queue manager has "
                                  "MAXMSGL({}); raise it with ALTER QMGR MAXMSGL(n)",
                                  request.body.size(), limit));
    }
    return check_publish_subscribe(core);
}

/// A subscriber at a higher level intercepts the publication, and may publish it again lower down.
void keep_highest_level(Audience& audience) {
    if (!audience.empty()) {
        const std::int32_t highest = std::ranges::max(audience, {}, &Subscription::level)->level();
        std::erase_if(audience, [&](const Subscription* each) { return each->level() < highest; });
    }
}

/// Of the subscriptions in one group, only the most specific receives a copy.
void keep_one_of_each_group(Audience& audience) {
    std::map<std::pair<QueueName, CorrelationId>, const Subscription*> chosen;
    const auto choice_for = [&](const Subscription* member) -> const Subscription*& {
        return chosen.try_emplace({member->destination(), member->correlation_id}, member)
            .first->second;
    };
    const auto precision = [](const Subscription* member) {
        return std::pair{member->pattern.is_literal(), member->pattern.root_depth()};
    };
    for (const Subscription* each : audience) {
        if (each->manner.is_grouped && precision(each) > precision(choice_for(each))) {
            choice_for(each) = each;
        }
    }
    std::erase_if(audience, [&](const Subscription* each) {
        return each->manner.is_grouped && choice_for(each) != each;
    });
}

Audience audience_of(const Publication& publication, const Core& core, const ConnectionId& sender,
                     std::string_view topic, const PutRequest& request) {
    Audience audience = core.topics->subscriptions.matching(topic);
    std::erase_if(audience, [&](const Subscription* each) {
        return each->is_on_request() || each->level() > request.publication_level ||
               (request.options.has(MQPMO_NOT_OWN_SUBS) && each->is_held_by(sender)) ||
               !publication.is_for(*each);
    });
    keep_highest_level(audience);
    keep_one_of_each_group(audience);
    return audience;
}

/// A copy with no place to wait is no fault of its subscription's. Left to the topic's rules, it
/// would be discarded, or shown on the dead-letter queue before its time.
Outcome<void> check_room_to_wait(Core& core, const PutRequest& request, const Audience& audience) {
    if (request.delay.count() <= 0 || audience.empty()) {
        return {};
    }
    return open_delay_queue(core).and_then(
        [&](const QueueReference& queue) { return check_room(*queue, audience.size()); });
}

/// Leaves in the audience those that will receive their copies.
Outcome<void> add_copies(Staging& staging, Publication& publication, Audience& audience) {
    for (Subscription*& subscription : audience) {
        const Outcome<bool> receives = publication.add_copy(staging, *subscription);
        if (!receives) {
            return failure_of(receives);
        }
        subscription = *receives ? subscription : nullptr;
    }
    std::erase(audience, nullptr);
    return {};
}

Outcome<void> retain(Staging& staging, const std::string& topic, const Descriptor& descriptor,
                     const PutRequest& request) {
    Topics& topics = *staging.core().topics;
    return topics.retained.add(staging, topic, descriptor, request.body).map([&] {
        if (!request.options.has(MQPMO_SYNCPOINT)) {
            topics.retained.note_offer(topic, topics.subscriptions.last_number());
        }
    });
}

void count_publication(Publisher& publisher, const Audience& audience, WallTime now) {
    ++publisher.publication_count;
    publisher.last_publication_at = now;
    for (Subscription* subscription : audience) {
        ++subscription->message_count;
        subscription->last_message_at = now;
    }
}

Outcome<Reason> publish(Staging& staging, const ConnectionId& sender, const Handle& handle,
                        Descriptor descriptor, const PutRequest& request) {
    const Core& core = staging.core();
    const std::string& topic = handle.publisher->topic;
    Outcome<Publication> publication =
        check_request(core, descriptor, request)
            .and_then([&] {
                const TopicRules rules = core.topics->objects.rules_for(topic);
                const std::optional<std::int32_t> cap = rules.expiry_cap();
                descriptor.expiry = capped(descriptor.expiry, cap);
                return rules
                    .check(MQIA_INHIBIT_PUB, MQTA_PUB_INHIBITED, "ENABLED", Reason::put_inhibited)
                    .and_then([&] { return check_delay_within(cap, request.delay); });
            })
            .and_then([&] {
                descriptor.group = {};
                if (request.options.has(MQPMO_SUPPRESS_REPLYTO)) {
                    descriptor.reply_queue = {};
                    descriptor.reply_queue_manager = {};
                }
                return Publication::make(core, topic, descriptor, request.body, Age::fresh);
            });
    if (!publication) {
        return failure_of(publication);
    }
    Audience audience = audience_of(*publication, core, sender, topic, request);
    const bool warns = audience.empty() && request.options.has(MQPMO_WARN_IF_NO_SUBS_MATCHED);
    return check_room_to_wait(staging.core(), request, audience)
        .and_then([&] { return add_copies(staging, *publication, audience); })
        .and_then([&] {
            // One that has been intercepted is retained when it is published again.
            const bool is_intercepted = !audience.empty() && audience.front()->level() > 1;
            return request.options.has(MQPMO_RETAIN) && !is_intercepted
                       ? retain(staging, topic, descriptor, request)
                       : Outcome<void>{};
        })
        .map([&] {
            count_publication(*handle.publisher, audience, staging.now());
            return warns ? Reason::no_subs_matched : Reason::none;
        });
}

}  // namespace

Outcome<void> check_publish_subscribe(const Core& core) {
    if (core.attribute(MQIA_PUBSUB_MODE) == MQPSM_DISABLED) {
        return refuse(Reason::pubsub_inhibited,
                      "the queue manager has PSMODE(DISABLED); allow publish and subscribe with "
                      "ALTER QMGR PSMODE(ENABLED)");
    }
    return {};
}

Outcome<std::unique_ptr<Handle>> open_topic(const Core& core, const ObjectReference& object,
                                            OpenOptions options, QueueReference alias) {
    if (!object.queue_manager.empty() && object.queue_manager != core.name) {
        return refuse(Reason::unknown_object_q_mgr,
                      "only the connected queue manager's topics can be opened");
    }
    if (options.has(input_options | MQOO_BROWSE | (alias ? 0 : MQOO_INQUIRE | MQOO_SET))) {
        return refuse(Reason::option_not_valid_for_type,
                      "a topic can be opened only for output; to receive from it, use MQSUB");
    }
    return check_publish_subscribe(core)
        .and_then(
            [&] { return core.topics->objects.resolve(object.name.view(), object.topic_string); })
        .map([&](std::string topic) {
            auto handle = std::make_unique<Handle>(options, std::move(alias), nullptr, false);
            handle->publisher = std::make_shared<Publisher>(Publisher{.topic = std::move(topic)});
            return handle;
        });
}

void note_publisher(const ConnectionState& connection, const Handle& handle) {
    auto& publishers = connection.core.topics->publishers;
    // Sweeping only when it is full, and then leaving room, keeps the cost of an open constant.
    if (publishers.size() == publishers.capacity()) {
        std::erase_if(publishers, [](const auto& publisher) { return publisher.expired(); });
        publishers.reserve(2 * publishers.size());
    }
    handle.publisher->connection = connection.id;
    publishers.push_back(handle.publisher);
}

std::int32_t topic_attribute(const Core& core, const Handle& handle, objects::Selector selector) {
    return core.topics->objects.rules_for(topic_of(handle)).integer(selector);
}

const std::string& topic_of(const Handle& handle) {
    return handle.publisher->topic;
}

Outcome<Reason> add_publication(Staging& staging, const ConnectionState& connection,
                                const Handle& handle, const Descriptor& descriptor,
                                const PutRequest& request) {
    return publish(staging, connection.id, handle, descriptor, request);
}

Outcome<void> add_own_publication(Staging& staging, const Handle& handle,
                                  const Descriptor& descriptor, SharedBytes body) {
    PutRequest request;
    request.body = std::move(body);
    return publish(staging, {}, handle, descriptor, request).map([](Reason /*warning*/) {});
}

}  // namespace quoin::engine
