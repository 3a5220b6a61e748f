// The fields of each MQI call, which follow its CallHeader. Unless a comment says otherwise, the
// reply has the same fields, filled in. Where a length comes last, that much data follows.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wire/administration.hpp"
#include "wire/codec.hpp"
#include "wire/security_policy.hpp"
#include "wire/structures.hpp"

namespace quoin::wire {

/// The connections of one instance of an application have the same.
using ConnectionTag = Identifier<MQ_CONN_TAG_LENGTH, struct ConnectionTagTag>;

/// `FCNO`. It grows with the protocol's level, and an answer is as long as its request.
struct ConnectExtras {
    static constexpr std::size_t used_size = 36;
    static constexpr std::size_t tag_offset = 140;
    static constexpr std::size_t previous_offset = 332;
    static constexpr std::size_t newest_size = 352;
    static constexpr std::size_t previous_size = newest_size - previous_offset;

    std::size_t size = newest_size;
    std::int32_t version = 4;
    std::int32_t flags = 0;
    /// Only in a reply.
    ConnectionId connection;
    ConnectionTag tag = {};
    /// From a client that is reconnecting: as much of its last connection's identifier as fits.
    Identifier<previous_size, struct PreviousConnectionTag> previous = {};

    static void layout(auto& codec, auto& self) {
        if constexpr (requires { codec.rest(); }) {
            self.size = std::clamp(codec.rest().size(), used_size, newest_size);
        }
        codec.tag("FCNO");
        codec(self.version, self.flags, self.connection);
        // The gaps hold an older place for the tag, and options for balancing.
        std::size_t position = used_size;
        const auto if_it_fits = [&](std::size_t offset, auto& field) {
            if (offset + field.bytes.size() <= self.size) {
                codec.unused(offset - position);
                codec(field);
                position = offset + field.bytes.size();
            }
        };
        if_it_fits(tag_offset, self.tag);
        if_it_fits(previous_offset, self.previous);
        codec.unused(self.size - position);
    }
};

struct ConnectCall {
    QueueManagerName queue_manager;
    ApplicationName application;
    std::int32_t application_type = MQAT_UNIX;
    AccountingToken accounting_token;
    /// 1 for MQCONN and 3 for MQCONNX. IBM's Java client adds other bits.
    std::int32_t kind = 3;
    std::int32_t options = MQCNO_NONE;
    std::optional<ConnectExtras> extras;

    static void layout(auto& codec, auto& self) {
        codec(self.queue_manager, self.application, self.application_type, self.accounting_token,
              self.kind, self.options, self.extras);
    }
};

/// What a client needs to know of a queue that it has opened. -1 is unknown.
struct QueueDefaults {
    std::int32_t persistence = -1;
    std::int32_t put_response = -1;
    std::int32_t read_ahead = -1;
    std::int32_t property_control = -1;

    static void layout(auto& codec, auto& self) {
        codec(self.persistence, self.put_response, self.read_ahead, self.property_control);
    }
};

/// `FOPA`.
struct OpenExtras {
    std::int32_t version = 1;
    QueueDefaults defaults;
    /// In a reply, the queue that was opened. Version 2 then says that it has no security policy.
    std::optional<QueueName> queue;

    static void layout(Reader& reader, OpenExtras& self) {
        transfer_version(reader, "FOPA", self.version, 2);
        reader.unused(4);
        reader(self.defaults);
    }

    static void layout(Writer& writer, const OpenExtras& self) {
        const std::int32_t size = self.version == 1 ? 28 : 84;
        writer.tag("FOPA");
        writer(self.version, size, self.defaults);
        if (self.version >= 2) {
            const Writer policy = self.queue ? absent_security_policy(*self.queue) : Writer{};
            writer(QueueName{}, size, static_cast<std::uint32_t>(policy.position()));
            writer.raw(policy.view());
        }
    }
};

/// The reply's CallHeader has the new handle.
struct OpenCall {
    ObjectDescriptor object;
    std::int32_t options = 0;
    std::optional<OpenExtras> extras;

    static void layout(auto& codec, auto& self) { codec(self.object, self.options, self.extras); }
};

/// The reply has no fields.
struct CloseCall {
    std::int32_t options = MQCO_NONE;

    static void layout(auto& codec, auto& self) { codec(self.options); }
};

/// The reply repeats the length, and has no data.
struct PutCall {
    MessageDescriptor descriptor;
    PutOptions options;
    std::uint32_t length = 0;

    static void layout(auto& codec, auto& self) {
        codec(self.descriptor, self.options, self.length);
    }
};

inline bool allows_segmentation(const PutCall& call) {
    return (call.descriptor.fields.group.flags & MQMF_SEGMENTATION_ALLOWED) != 0;
}

struct PutOneCall {
    ObjectDescriptor object;
    PutCall put;

    static void layout(auto& codec, auto& self) { codec(self.object, self.put); }
};

struct GetCall {
    MessageDescriptor descriptor;
    GetOptions options;
    /// In the request the buffer's length, and no data follows. In the reply the whole message's,
    /// and as much of it follows as the buffer holds, unless the call failed.
    std::uint32_t length = 0;

    static void layout(auto& codec, auto& self) {
        codec(self.descriptor, self.options, self.length);
    }
};

inline constexpr std::int32_t most_selectors = 256;

/// The request of an MQINQ: what is wanted, and the room that there is for it.
struct InquireCall {
    std::vector<std::int32_t> selectors;
    std::int32_t integer_count = 0;
    std::int32_t character_length = 0;

    static void layout(auto& codec, auto& self) {
        auto count = static_cast<std::uint32_t>(self.selectors.size());
        codec(count, self.integer_count, self.character_length);
        codec.list(self.selectors, count);
    }
};

/// The reply to an MQINQ, and the request of an MQSET, whose reply has no fields. The characters
/// follow as data.
struct AttributeList {
    std::vector<std::int32_t> selectors;
    std::vector<std::int32_t> integers;
    std::uint32_t character_length = 0;

    static void layout(auto& codec, auto& self) {
        auto selector_count = static_cast<std::uint32_t>(self.selectors.size());
        auto integer_count = static_cast<std::uint32_t>(self.integers.size());
        codec(selector_count, integer_count, self.character_length);
        codec.list(self.selectors, selector_count);
        codec.list(self.integers, integer_count);
    }
};

/// Where an asynchronous put was bound.
struct PutTarget {
    std::int32_t type = MQOT_Q;
    QueueName name;
    QueueManagerName queue_manager;
    QueueName resolved_name;
    QueueManagerName resolved_queue_manager;

    static void layout(auto& codec, auto& self) {
        codec(self.type, self.name, self.queue_manager, self.resolved_name,
              self.resolved_queue_manager);
    }
};

/// The outcomes of asynchronous puts: the first that was not a success, and how many of each kind.
struct PutTally {
    std::int32_t completion = MQCC_OK;
    Reason reason = Reason::none;
    std::uint32_t successes = 0;
    std::uint32_t warnings = 0;
    std::uint32_t failures = 0;
    PutTarget object;
};

/// An MQSTAT, with its MQSTS.
struct StatisticsCall {
    std::int32_t type = MQSTAT_TYPE_ASYNC_ERROR;
    std::int32_t version = MQSTS_VERSION_1;
    PutTally tally;

    static void layout(auto& codec, auto& self) {
        codec(self.type);
        transfer_version(codec, "STAT", self.version, MQSTS_VERSION_2);
        auto& tally = self.tally;
        codec(tally.completion, tally.reason, tally.successes, tally.warnings, tally.failures,
              tally.object);
        codec.unused(self.version >= MQSTS_VERSION_2 ? 48 : 0);
    }
};

/// Quoin's own call.
struct AdministrationCall {
    enum class Verb : std::int32_t {
        run_command = 1,
        stop = 2,
        status = 3,
        list_transactions = 10,
        resolve_transaction = 11,
    };

    static constexpr std::size_t longest_command = std::size_t{1024} * 1024;

    Verb verb{};
    /// A StopMode in a request, and a CommandOutcome in a reply.
    std::int32_t value = 0;
    /// Of the command, or of the response.
    std::uint32_t length = 0;

    static void layout(auto& codec, auto& self) { codec(self.verb, self.value, self.length); }
};

}  // namespace quoin::wire
