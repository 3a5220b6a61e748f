// The flows by which a server pushes messages to a client's consumers. None has a CallHeader.
// Version 2 of a request and of a message is Quoin's own: it adds a whole MQGMO.
#pragma once

#include <cstdint>
#include <optional>

#include "wire/calls.hpp"

namespace quoin::wire {

inline constexpr std::int32_t push_version_with_options = 2;

/// Stands for the connection as a whole, where a flow has a place for a handle.
inline constexpr std::int32_t whole_connection = MQHO_UNUSABLE_HOBJ;

/// Which messages a consumer wants, and in what form. The server remembers it for the handle.
struct Selection {
    std::uint16_t index = 0;
    /// Only what a get reads of the MQMD and the MQGMO travels.
    GetCall get;

    static void layout(auto& codec, auto& self) {
        auto& wanted = self.get.descriptor.fields;
        auto& options = self.get.options;
        auto version = static_cast<std::uint16_t>(self.get.descriptor.version);
        codec(self.index, version, wanted.ccsid, wanted.encoding, wanted.group.sequence_number,
              wanted.group.offset, options.match);
        if constexpr (requires { codec.rest(); }) {
            codec.require(version == MQMD_VERSION_1 || version == MQMD_VERSION_2);
            self.get.descriptor.version = version;
            options.version = MQGMO_VERSION_3;
        }
        const auto if_matched = [&](std::int32_t option, auto& identifier) {
            if ((options.match & option) != 0) {
                codec(identifier);
            }
        };
        if_matched(MQMO_MATCH_MSG_ID, wanted.message_id);
        if_matched(MQMO_MATCH_CORREL_ID, wanted.correlation_id);
        if_matched(MQMO_MATCH_GROUP_ID, wanted.group.id);
        if_matched(MQMO_MATCH_MSG_TOKEN, options.token);
    }
};

/// Asks for one message, or with read-ahead for a run of them. It stands until those are sent, or
/// the consumer is withdrawn.
struct MessageRequest {
    /// As a notification of `go_ahead` would.
    static constexpr std::int32_t goes_ahead = 0x01;
    /// An application is waiting in a get. IBM's client asks so on a handle that may read ahead.
    static constexpr std::int32_t is_synchronous = 0x08;
    static constexpr std::int32_t has_selection = 0x10;

    /// A bit of `status`.
    static constexpr std::int32_t reads_ahead = 0x01;

    std::int32_t version = 1;
    std::int32_t handle = 0;
    /// The bytes that are free in the handle's read-ahead buffer.
    std::int32_t room = 1;
    std::int32_t longest = MQCBD_FULL_MSG_LENGTH;
    std::int32_t options = MQGMO_NONE;
    std::int32_t wait_interval = 0;
    std::int32_t status = 0;
    std::int32_t flags = 0;
    /// How many messages the conversation has received.
    std::uint32_t received = 0;
    Selection selection;

    static void layout(auto& codec, auto& self) {
        codec(self.version, self.handle);
        codec.customary(0);  // The bytes received since the last request.
        codec(self.room, self.longest, self.options, self.wait_interval, self.status, self.flags,
              self.received);
        codec.require(self.longest >= MQCBD_FULL_MSG_LENGTH);
        if ((self.flags & has_selection) != 0) {
            codec(self.selection);
            if (self.version == push_version_with_options) {
                codec(self.selection.get.options);
            }
        }
    }
};

struct Notification {
    /// If an answer is wanted, it has the next code.
    enum class Code : std::int32_t {
        /// The value is the reason. After 2016 the listener goes on when it is told to.
        listener_failed = 1,
        /// The value must be a reason too.
        listener_resumed = 2,
        connection_state = 3,
        consumer_state = 5,
        /// The value is how many messages the conversation has received, and finished with.
        go_ahead = 8,
        hold_back = 9,
        /// Answers a request that wanted an answer, after any message.
        looked = 11,
        /// The value is the reason.
        get_failed = 14,
    };

    // Values of a state.
    static constexpr std::int32_t stopped = 0;
    static constexpr std::int32_t suspended = 0x01;
    static constexpr std::int32_t started = 0x02;
    static constexpr std::int32_t registered = 0x10;

    std::int32_t handle = whole_connection;
    Code code{};
    std::int32_t value = 0;

    static void layout(auto& codec, auto& self) {
        codec.customary(1);  // The version.
        codec(self.handle, self.code, self.value);
    }
};

/// Quoin's own call, for MQCB and MQCTL. It is refused if the get would be, whatever the queue
/// held. The reply has no fields.
struct ConsumerCheck {
    std::int32_t fails_if_quiescing = 0;
    std::optional<GetCall> get;

    static void layout(auto& codec, auto& self) { codec(self.fails_if_quiescing, self.get); }
};

/// Starts a pushed message's first segment, after its PushHeader.
struct PushedFields {
    /// Whether the MQGMO is there, which the PushHeader's version tells.
    bool has_options = false;
    Reason reason = Reason::none;
    /// Of the data that follows.
    std::uint32_t data_length = 0;
    /// 0 if the reason is a failure, and there is no message.
    std::uint16_t has_message = 0;
    GetCall get;

    static void layout(auto& codec, auto& self) {
        auto& options = self.get.options;
        codec(self.reason, self.get.length, self.data_length, options.token, self.has_message);
        transfer_name(codec, options.resolved_queue);
        codec(self.get.descriptor);
        if (self.has_options) {
            codec(options);
        }
    }

private:
    /// The name starts this far past a multiple of four, and is padded to the next.
    static constexpr std::size_t name_offset = 3;

    static void transfer_name(Reader& reader, QueueName& name) {
        const auto size = reader.read<std::uint8_t>();
        name = QueueName{text_of(reader.raw(size))};
        reader.unused(padding_after(name_offset + size));
    }

    static void transfer_name(Writer& writer, const QueueName& name) {
        writer(static_cast<std::uint8_t>(name.view().size()));
        writer.tag(name.view());
        writer.unused(padding_after(name_offset + name.view().size()));
    }
};

}  // namespace quoin::wire
