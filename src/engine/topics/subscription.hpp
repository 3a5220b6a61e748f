// One subscription, as it is now. Its handle shares it with the queue manager, so that one that
// expires under the handle is still there to say so.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <cmqc.h>
#include <cmqcfc.h>

#include "base/runtime.hpp"
#include "engine/topics/pattern.hpp"
#include "message/descriptor.hpp"
#include "message/selector/selector.hpp"
#include "objects/definition.hpp"

namespace quoin::engine {

class Handle;

/// The SubLevel of those that do not intercept, at which other members' publications arrive.
inline constexpr std::int32_t final_level = 1;

/// What a subscription is made with, besides its definition.
struct SubscriptionManner {
    /// MQSO_GROUP_SUB.
    bool is_grouped = false;
    /// Several handles may have it at once, as JMS's shared consumers do.
    bool is_shared = false;
    /// MQSO_NEW_PUBLICATIONS_ONLY.
    bool wants_only_new = false;
};

struct Subscription {
    /// Of kind SUB. Change it only through `redefine`.
    objects::Definition definition;
    /// The full topic string, fixed when it was made.
    TopicPattern pattern;
    std::optional<message::Selector> selector;
    SubscriptionManner manner;
    WallTime expires_at = WallTime::max();

    // What its publications carry, taken from the definition.
    CorrelationId correlation_id;
    message::IdentityContext identity;

    // The rest is not stored.
    std::uint64_t number = 0;
    std::optional<TimerId> expiry_timer;
    bool is_removed = false;
    /// The handles that have it open, and their connections.
    std::vector<std::pair<const Handle*, ConnectionId>> holders;
    std::optional<WallTime> resumed_at;
    std::optional<WallTime> last_message_at;
    std::int64_t message_count = 0;
    /// Whether its queue refused the last copy, and the log has told of that.
    bool is_missing_copies = false;
    /// Whether it counts towards a proxy subscription.
    bool has_proxy = false;

    /// Refusals: a bad pattern or selector.
    static Outcome<Subscription> make(objects::Definition definition, std::string topic_string);

    void redefine(objects::Definition changed);

    /// docs/storage-format.md describes the stored form.
    [[nodiscard]] Bytes encode() const;
    static Result<Subscription> decode(ByteView stored);

    [[nodiscard]] std::string_view name() const { return definition.name(); }
    [[nodiscard]] std::string_view id() const { return definition.text(MQBACF_SUB_ID); }
    [[nodiscard]] std::int32_t level() const { return definition.integer(MQIACF_SUB_LEVEL); }

    [[nodiscard]] QueueName destination() const {
        return QueueName{definition.text(MQCACF_DESTINATION)};
    }
    [[nodiscard]] bool is_durable() const {
        return definition.integer(MQIACF_DURABLE_SUBSCRIPTION) == MQSUB_DURABLE_YES;
    }
    [[nodiscard]] bool is_managed() const {
        return definition.integer(MQIACF_DESTINATION_CLASS) == MQDC_MANAGED;
    }
    [[nodiscard]] bool is_on_request() const {
        return definition.integer(MQIACF_REQUEST_ONLY) == MQRU_PUBLISH_ON_REQUEST;
    }
    /// As far as its own attributes go. Its topic has a SUBSCOPE too.
    [[nodiscard]] bool listens_to_cluster() const {
        return definition.integer(MQIACF_SUBSCRIPTION_SCOPE) == MQTSCOPE_ALL &&
               level() <= final_level;
    }

    [[nodiscard]] bool is_held_by(const ConnectionId& connection) const;

    /// For an explanation: its name, or else its SUBID.
    [[nodiscard]] std::string describe() const;
};

using SubscriptionReference = std::shared_ptr<Subscription>;

/// `HH:MM:SS`: subscriptions alone write a time with colons.
std::string subscription_time(WallTime time);

}  // namespace quoin::engine
