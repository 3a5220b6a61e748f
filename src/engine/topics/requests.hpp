// What MQSUB and MQSUBRQ ask of the engine, and what they get back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/requests.hpp"

namespace quoin::engine {

using SubscribeOptions = Options<struct SubscribeTag>;  // MQSO_

/// The fields of an MQSD.
struct SubscriptionDescriptor {
    SubscribeOptions options;
    QueueName object_name;
    UserName alternate_user;
    /// Tenths of a second.
    std::int32_t expiry = MQEI_UNLIMITED;
    std::string topic_string;
    std::string name;
    std::string user_data;
    CorrelationId correlation_id;
    std::int32_t priority = MQPRI_PRIORITY_AS_PUBLISHED;
    AccountingToken accounting_token;
    ShortText<32> application_data;
    std::string selection;
    std::int32_t level = 1;
};

struct SubscribeRequest {
    SubscriptionDescriptor descriptor;
    /// The open queue for its publications, unless it is managed.
    HandleId destination{};
    /// Whether other handles that ask the same may have it too. Only JMS can ask.
    bool is_shared = false;
};

struct Subscribed {
    HandleId subscription{};
    /// Set if it is managed, or was resumed without a queue.
    std::optional<Opened> destination;
    /// The subscription as it now is.
    SubscriptionDescriptor descriptor;
    std::string full_topic_string;
};

/// An MQSUBRQ. Its answer is the number of publications that were sent.
struct PublicationRequest {
    std::int32_t action = MQSR_ACTION_PUBLICATION;
    /// MQSRO_ bits.
    std::int32_t options = MQSRO_NONE;
};

}  // namespace quoin::engine
