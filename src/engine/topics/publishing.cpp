#include "engine/topics/publishing.hpp"

#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/places.hpp"
#include "engine/put_rules.hpp"
#include "engine/topics/audience.hpp"
#include "engine/topics/forwarding.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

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

/// A copy with no place to wait is no fault of its subscription's. Left to the topic's rules, it
/// would be discarded, or shown on the dead-letter queue before its time.
Outcome<void> check_room_to_wait(Core& core, const PutRequest& request, std::size_t count) {
    if (request.delay.count() <= 0 || count == 0) {
        return {};
    }
    return open_delay_queue(core).and_then(
        [&](const QueueReference& queue) { return check_room(*queue, count); });
}

bool is_intercepted(const Audience& audience) {
    return !audience.empty() && audience.front()->level() > final_level;
}

Stamp stamp_for(const Staging& staging, const std::string& topic, bool may_leave) {
    Topics& topics = *staging.core().topics;
    if (topics.cluster.shared.clusters_of(topic).empty()) {
        return {};
    }
    const bool is_for_all = may_leave && !topics.objects.rules_for(topic).is_local(MQIA_PUB_SCOPE);
    return {topics.retained.next_edition(topic, staging.now()),
            is_for_all ? Stamp::Source::here_for_all : Stamp::Source::here_alone};
}

/// Gives a warning, or none.
Outcome<Reason> distribute(Staging& staging, const ConnectionId& sender, const std::string& topic,
                           Publication& publication, const Descriptor& descriptor,
                           const PutRequest& request) {
    Core& core = staging.core();
    const PutOptions options = request.options;
    Audience audience = audience_of(
        core, topic, publication, request.publication_level, [&](const Subscription& each) {
            return !options.has(MQPMO_NOT_OWN_SUBS) || !each.is_held_by(sender);
        });
    // One that is intercepted goes to other members when it is published again.
    const bool may_leave = !options.has(MQPMO_SCOPE_QMGR) && !is_intercepted(audience) &&
                           request.publication_level >= final_level;
    const std::vector<const Proxy*> proxies =
        may_leave ? core.topics->cluster.proxies.matching(topic) : std::vector<const Proxy*>{};
    const std::size_t count = audience.size() + proxies.size();
    const bool retains = options.has(MQPMO_RETAIN);
    const Stamp stamp = retains ? stamp_for(staging, topic, may_leave) : Stamp{};
    return check_room_to_wait(core, request, count)
        .and_then([&] { return add_copies(staging, publication, audience); })
        .and_then([&] {
            using enum PublicationHeader::Manner;
            return proxies.empty()
                       ? Outcome<void>{}
                       : add_forwarded_copies(staging, publication,
                                              {topic, retains ? to_retain : plain, stamp.edition},
                                              proxies);
        })
        .and_then([&] {
            // Only then is it retained, too.
            return retains && !is_intercepted(audience)
                       ? retain(staging, topic, descriptor, request.body, stamp,
                                options.has(MQPMO_SYNCPOINT))
                       : Outcome<void>{};
        })
        .map([&] {
            count_copies(audience, staging.now());
            return count == 0 && options.has(MQPMO_WARN_IF_NO_SUBS_MATCHED)
                       ? Reason::no_subs_matched
                       : Reason::none;
        });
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
    return distribute(staging, sender, topic, *publication, descriptor, request)
        .map([&](Reason warning) {
            ++handle.publisher->publication_count;
            handle.publisher->last_publication_at = staging.now();
            return warning;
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

Outcome<void> retain(Staging& staging, const std::string& topic, const Descriptor& descriptor,
                     const SharedBytes& body, Stamp stamp, bool is_in_syncpoint) {
    Topics& topics = *staging.core().topics;
    return topics.retained.add(staging, topic, descriptor, body, stamp).map([&] {
        if (!is_in_syncpoint) {
            topics.retained.note_offer(topic, topics.subscriptions.last_number());
        }
    });
}

Outcome<void> add_own_publication(Staging& staging, const Handle& handle,
                                  const Descriptor& descriptor, SharedBytes body) {
    PutRequest request;
    request.body = std::move(body);
    return publish(staging, {}, handle, descriptor, request).map([](Reason /*warning*/) {});
}

}  // namespace quoin::engine
