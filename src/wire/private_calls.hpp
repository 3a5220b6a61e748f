// The calls that IBM's clients make beyond the MQI, known as the SPI. Only a server needs them, so
// requests are only read and replies only written.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "wire/calls.hpp"
#include "wire/codec.hpp"
#include "wire/subscription_calls.hpp"

namespace quoin::wire {

enum class PrivateVerb : std::int32_t {
    query = 1,
    put = 2,
    reserve = 6,
    subscribe = 7,
    notify = 11,
    open = 12
};

/// What starts every private call and its reply, up to the fields of the verb.
struct PrivateEnvelope {
    PrivateVerb verb{};
    std::int32_t version = 1;
    std::int32_t reply_limit = 0;
    /// The letter that stands for the verb in the identifiers of its blocks.
    char letter = ' ';
    std::int32_t block_version = 1;

    static void layout(Reader& reader, PrivateEnvelope& self);
};

/// The reply to a verb that returns nothing, or that is refused.
struct PrivateReply {
    PrivateEnvelope envelope;

    static void layout(Writer& writer, const PrivateReply& self);
};

/// The reply to a query: the verbs of PrivateVerb, and their versions.
struct PrivateVerbTable {
    PrivateEnvelope envelope;

    static void layout(Writer& writer, const PrivateVerbTable& self);
};

/// A put with a delivery delay, up to its data. It is read from after its envelope, and written
/// with it.
struct PrivatePut {
    PrivateEnvelope envelope;
    PutCall put;
    std::uint32_t private_options = 0;
    std::chrono::milliseconds delay{0};

    static void layout(Reader& reader, PrivatePut& self);
    static void layout(Writer& writer, const PrivatePut& self);
};

/// A run of message identifiers, which the client gives to its asynchronous puts itself. It is read
/// from after its envelope, and written with it.
struct PrivateReserve {
    PrivateEnvelope envelope;
    std::uint32_t count = 0;
    /// The client counts up from this, in bytes 20 to 22, with the lowest first.
    MessageId first;

    static void layout(Reader& reader, PrivateReserve& self);
    static void layout(Writer& writer, const PrivateReserve& self);
};

/// Ends the wait of another connection's get, as when a JMS consumer is closed.
struct PrivateNotify {
    /// What the get is to fail with.
    Reason reason = Reason::none;
    ConnectionId connection;

    static void layout(Reader& reader, PrivateNotify& self);
};

/// How IBM's Java client opens a queue. It is read from after its envelope, and written with it.
struct PrivateOpen {
    PrivateEnvelope envelope;
    std::int32_t version = 3;
    std::int32_t options = 0;
    std::int32_t private_options = 0;
    /// Set in the reply if the open succeeded.
    std::optional<QueueDefaults> defaults;
    ObjectDescriptor object;

    /// The MQOO_ options that it amounts to. JMS asks privately for context to be saved, which it
    /// passes on when it moves a poison message.
    [[nodiscard]] std::int32_t open_options() const;

    static void layout(Reader& reader, PrivateOpen& self);
    static void layout(Writer& writer, const PrivateOpen& self);
};

/// How JMS subscribes. It is read from after its envelope, and written with it.
struct PrivateSubscribe {
    PrivateEnvelope envelope;
    /// The destination travels as the CallHeader's handle.
    SubscriptionHandles handles;
    /// `LSD `, which goes back as it came.
    Bytes extras;
    /// One of the options there.
    bool is_shared = false;
    SubscriptionDescriptor descriptor;

    static void layout(Reader& reader, PrivateSubscribe& self);
    static void layout(Writer& writer, const PrivateSubscribe& self);
};

}  // namespace quoin::wire
