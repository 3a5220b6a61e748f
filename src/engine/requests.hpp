// What an application can ask of the engine, and what it gets back. Options keep the MQI's bits,
// because which of them may go together is one of the engine's rules.
#pragma once

#include <bit>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <cmqc.h>

#include "base/bytes.hpp"
#include "base/callback.hpp"
#include "base/identifiers.hpp"
#include "base/names.hpp"
#include "base/result.hpp"
#include "message/descriptor.hpp"
#include "message/put_record.hpp"
#include "security/identity.hpp"

namespace quoin::engine {

/// Receives the answer to a request, once: before the call returns, or later if it had to wait.
template <typename T>
using Completion = Callback<Outcome<T>>;

/// An open object. It means something only to the connection that opened it.
enum class HandleId : std::int32_t {};

/// A set of MQI option bits. The tag keeps the options of different verbs apart.
template <typename Tag>
struct Options {
    std::int32_t bits = 0;

    /// Whether any of `wanted` is set.
    [[nodiscard]] constexpr bool has(std::int32_t wanted) const { return (bits & wanted) != 0; }

    /// Whether more than one of `alternatives` is set.
    [[nodiscard]] constexpr bool has_several(std::int32_t alternatives) const {
        return std::popcount(static_cast<std::uint32_t>(bits & alternatives)) > 1;
    }
};

using OpenOptions = Options<struct OpenTag>;    // MQOO_
using CloseOptions = Options<struct CloseTag>;  // MQCO_
using PutOptions = Options<struct PutTag>;      // MQPMO_
using GetOptions = Options<struct GetTag>;      // MQGMO_
using MatchOptions = Options<struct MatchTag>;  // MQMO_

/// Who is connecting. It becomes the default context of their messages.
struct Application {
    UserName user;
    ApplicationName name;
    std::int32_t type = MQAT_UNIX;
    AccountingToken accounting_token;
    /// What MQCCSI_Q_MGR means in its messages: a client's own code page, or else the queue
    /// manager's.
    std::optional<std::int32_t> ccsid;
    /// Whose authority it has. `user` is the same name, cut to fit a message's descriptor.
    security::Identity identity;
    /// A part of the queue manager, such as the command server, which no stop waits for.
    bool is_internal = false;
};

/// What becomes of an object's own authority records when it is deleted.
enum class AuthorityRecords : bool { remove, keep };

struct Destination {
    QueueName name;
    QueueManagerName queue_manager;
};

/// What became of an open or a put at one destination of a distribution list.
struct DestinationResult {
    /// A refusal, or else any warning.
    Outcome<Reason> outcome;
    message::PutRecord record;
};

/// The input fields of an MQOD.
struct ObjectReference {
    std::int32_t type = MQOT_Q;
    QueueName name;
    QueueManagerName queue_manager;
    /// The name, or a prefix and `*`, of the queue to be made if `name` is a model.
    QueueName dynamic_name{"AMQ.*"};
    UserName alternate_user;
    /// A message selector, in UTF-8, or blank for none.
    std::string selection;
    /// For a topic, what follows the topic string of the object that `name` names, if any.
    std::string topic_string;
    /// A distribution list, in place of `name`.
    std::vector<Destination> destinations;
};

struct ResolvedName {
    QueueName queue;
    QueueManagerName queue_manager;
    /// Empty unless the name led to a topic.
    std::string topic_string;
};

/// The defaults that a client needs to know of a queue that it has opened.
struct QueueDefaults {
    std::int32_t persistence;
    std::int32_t put_response;
    std::int32_t read_ahead;
    std::int32_t property_control;
};

struct Opened {
    HandleId handle{};
    /// Set if the open made a queue from a model.
    std::optional<QueueName> dynamic_queue;
    ResolvedName resolved;
    /// Set for a queue.
    std::optional<QueueDefaults> defaults;
    /// For a distribution list. If they have all failed, so has the open.
    std::vector<DestinationResult> destinations;
};

struct Closed {
    Reason warning = Reason::none;
};

struct PutRequest {
    message::Descriptor descriptor;
    PutOptions options;
    /// The input handle whose context is passed on, if the options ask for that.
    HandleId context{};
    /// The engine keeps this, so it should not be a small slice of a large buffer.
    SharedBytes body;
    std::int32_t descriptor_version = MQMD_VERSION_2;
    /// No subscription with a higher SubLevel receives it.
    std::int32_t publication_level = 9;
    /// Whether the MQPMO counts any put or response records.
    bool has_records = false;
    message::PutRecords records;
    /// How long after the put, at the least, the message arrives.
    std::chrono::milliseconds delay{0};
};

struct Accepted {
    /// The caller's descriptor with its output fields, identifiers and context, filled in.
    message::Descriptor descriptor;
    ResolvedName resolved;
    Reason warning = Reason::none;
    /// For a distribution list, in place of the last two.
    std::vector<DestinationResult> destinations;
};

/// Which messages a get will take. An identifier of all zeros matches any message.
struct Match {
    MatchOptions options{MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID};
    MessageId message_id;
    CorrelationId correlation_id;
    GroupId group_id;
    std::int32_t sequence_number = 1;
    std::int32_t offset = 0;
    MessageToken token;
};

struct GetRequest {
    GetOptions options;
    /// Milliseconds, or MQWI_UNLIMITED. It counts only with MQGMO_WAIT.
    std::int32_t wait_interval = 0;
    Match match;
    std::uint32_t buffer_length = 0;
    /// The most that the channel can carry. A get that would return more is refused with 2010, and
    /// the message stays.
    std::uint32_t transfer_limit = UINT32_MAX;
    /// What the caller will put in front of the data of a message that has a group position. It
    /// counts against the two lengths above, and is not part of the delivery.
    std::uint32_t group_prefix_length = 0;
    bool has_message_handle = false;
    /// Nobody awaits the message, so it may be lost. If it is persistent it stays, and the get is
    /// refused with 2048.
    bool is_read_ahead = false;
    /// The target of MQGMO_CONVERT.
    std::int32_t ccsid = MQCCSI_Q_MGR;
    std::int32_t encoding = MQENC_NATIVE;
    std::int32_t descriptor_version = MQMD_VERSION_2;
    std::int32_t options_version = MQGMO_VERSION_2;
};

struct Delivery {
    message::Descriptor descriptor;
    /// As much of the body as the buffer holds.
    SharedBytes data;
    /// The length of the whole body.
    std::uint32_t length = 0;
    MessageToken token;
    QueueName resolved_queue;
    /// Truncation, data that could not be converted, or a break in a group.
    Reason warning = Reason::none;
    /// For the get's message handle: an MQRFH2 that is no part of the body, and is never cut short.
    Bytes properties;
};

struct InquireRequest {
    std::vector<std::int32_t> selectors;
    /// The room that the caller has for the answers.
    std::int32_t integer_count = 0;
    std::int32_t character_length = 0;
};

/// Integers in the order of their selectors, and texts joined in fields of fixed width.
struct AttributeValues {
    std::vector<std::int32_t> integers;
    std::string characters;
};

struct Inquired {
    /// Cut to the room that the caller has.
    AttributeValues values;
    Reason warning = Reason::none;
};

struct SetRequest {
    std::vector<std::int32_t> selectors;
    AttributeValues values;
};

}  // namespace quoin::engine
