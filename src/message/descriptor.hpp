// The message descriptor: what the MQI calls an MQMD, with the same defaults.
#pragma once

#include <cstdint>

#include <cmqc.h>

#include "base/bytes.hpp"
#include "base/identifiers.hpp"
#include "base/names.hpp"
#include "base/result.hpp"

namespace quoin::message {

/// An application may pass any number here, and the engine refuses those that have no name.
enum class Persistence : std::int32_t {
    not_persistent = MQPER_NOT_PERSISTENT,
    persistent = MQPER_PERSISTENT,
    as_queue_default = MQPER_PERSISTENCE_AS_Q_DEF,
};

using Format = ShortText<8, struct FormatTag>;

/// Who first put the message.
struct IdentityContext {
    UserName user;
    AccountingToken accounting_token;
    ShortText<32> application_data;

    friend bool operator==(const IdentityContext&, const IdentityContext&) = default;
};

/// Which program put it, and when. An application that sets all context may write any text as the
/// date and time, so they stay text: `YYYYMMDD` and `HHMMSSTH`, in UTC.
struct OriginContext {
    std::int32_t application_type = MQAT_NO_CONTEXT;
    ApplicationName application_name;
    ShortText<8> date;
    ShortText<8> time;
    ShortText<4> application_data;

    friend bool operator==(const OriginContext&, const OriginContext&) = default;
};

/// The fields that version 2 of the MQMD added.
struct GroupPosition {
    GroupId id;
    std::int32_t sequence_number = 1;
    std::int32_t offset = 0;
    std::int32_t flags = MQMF_NONE;
    std::int32_t original_length = MQOL_UNDEFINED;

    friend bool operator==(const GroupPosition&, const GroupPosition&) = default;
};

struct Descriptor {
    std::int32_t report = MQRO_NONE;
    std::int32_t type = MQMT_DATAGRAM;
    /// Tenths of a second that the message has left to live.
    std::int32_t expiry = MQEI_UNLIMITED;
    std::int32_t feedback = MQFB_NONE;
    std::int32_t encoding = MQENC_NATIVE;
    std::int32_t ccsid = MQCCSI_Q_MGR;
    Format format;
    std::int32_t priority = MQPRI_PRIORITY_AS_Q_DEF;
    Persistence persistence = Persistence::as_queue_default;
    MessageId message_id;
    CorrelationId correlation_id;
    std::int32_t backout_count = 0;
    QueueName reply_queue;
    QueueManagerName reply_queue_manager;
    IdentityContext identity;
    OriginContext origin;
    GroupPosition group;

    friend bool operator==(const Descriptor&, const Descriptor&) = default;
};

/// Appends the stored form of a descriptor, which docs/storage-format.md describes.
void encode(const Descriptor& descriptor, Bytes& output);

Result<Descriptor> decode_descriptor(ByteView stored);

}  // namespace quoin::message
