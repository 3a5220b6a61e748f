// The flows that open, share and end a channel, as opposed to the MQI calls that it carries.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>

#include "base/names.hpp"
#include "wire/codec.hpp"
#include "wire/segment.hpp"

namespace quoin::wire {

/// The levels of the protocol that we speak. Level 10 brought shared conversations.
inline constexpr std::uint8_t oldest_level = 10;
inline constexpr std::uint8_t newest_level = 17;

/// Four letters, then a version as four pairs of digits.
using Product = ShortText<12, struct ProductTag>;
inline constexpr Product this_product{"QUON00010001"};

/// What a server shows to other people's clients: the code of a queue manager at the command level
/// that we report. Shown any other, IBM's Java client misreads the queue manager's name.
inline constexpr Product compatible_product{"MQMM09040300"};

/// Extensions are used only when each end has seen this of the other.
constexpr bool is_quoin(const Product& product) {
    return product.view().starts_with("QUON");
}

/// Whether it knows chains of calls, batches of gets and shared memory.
constexpr bool has_shortcuts(const Product& product) {
    return is_quoin(product) && product.view() >= "QUON00010001";
}

/// The three bytes of capability flags, as one set with the first byte lowest.
using Capabilities = std::uint32_t;

namespace capability {
inline constexpr Capabilities sequence_numbers = 0x01;
inline constexpr Capabilities conversion = 0x02;
inline constexpr Capabilities splitting = 0x04;
/// A requester's: it asks the other end to send.
inline constexpr Capabilities requests_messages = 0x08;
inline constexpr Capabilities mqi_calls = 0x20;
inline constexpr Capabilities distribution_lists = 0x01'00;
inline constexpr Capabilities fast_messages = 0x02'00;
inline constexpr Capabilities xa_calls = 0x10'00;
inline constexpr Capabilities private_calls = 0x40'00;
/// MQGET may be sent on a shared socket.
inline constexpr Capabilities synchronous_get = 0x08'00'00;
inline constexpr Capabilities generated_tags = 0x20'00'00;
/// Quoin's own: the channel is a CLUSSDR or a CLUSRCVR.
inline constexpr Capabilities clustering = 0x80'00'00;
}  // namespace capability

/// The fields of an offer that an answer changes. The two bytes of flags, with the first lowest.
using Objections = std::uint32_t;

namespace objection {
inline constexpr Objections segment_limit = 0x04;
inline constexpr Objections level = 0x08;
inline constexpr Objections message_limit = 0x10;
inline constexpr Objections batch_size = 0x20;
inline constexpr Objections heartbeat = 0x80;
inline constexpr Objections header_compression = 0x01'00;
inline constexpr Objections message_compression = 0x02'00;
}  // namespace objection

/// Methods in order of preference. Unused places have every bit set.
template <typename T, std::size_t Size>
constexpr std::array<T, Size> only_method_zero() {
    std::array<T, Size> methods{};
    std::ranges::fill(methods.begin() + 1, methods.end(), static_cast<T>(~T{}));
    return methods;
}

/// One byte of a wider set of flags, whose bytes lie apart on the wire.
inline void transfer_byte(Reader& reader, std::uint32_t& flags, unsigned index) {
    flags = (flags & ~(0xFFU << (8 * index))) |
            (std::uint32_t{reader.read<std::uint8_t>()} << (8 * index));
}

inline void transfer_byte(Writer& writer, std::uint32_t flags, unsigned index) {
    writer(static_cast<std::uint8_t>(flags >> (8 * index)));
}

/// `ID  `: the terms that a client offers, and those with which the server answers.
struct InitialData {
    std::uint8_t level = newest_level;
    Capabilities capabilities = 0;
    Capabilities refused = 0;
    Objections objections = 0;
    /// Zero on a client channel, as is the number after which sequence numbers start again.
    std::uint16_t batch_size = 0;
    std::uint32_t segment_limit = largest_segment;
    std::uint32_t message_limit = largest_message;
    std::int32_t sequence_wrap = 0;
    ChannelName channel;
    std::uint16_t ccsid = 1208;
    QueueManagerName queue_manager;
    std::uint32_t heartbeat_seconds = 0;
    std::array<std::uint8_t, 2> header_compression = only_method_zero<std::uint8_t, 2>();
    std::array<std::uint8_t, 16> message_compression = only_method_zero<std::uint8_t, 16>();
    /// How many may share the socket. With 0 it carries one, under plain headers.
    std::uint32_t conversations = 0;
    std::uint32_t process = 0;
    Product product = this_product;
    ShortText<48> queue_manager_id;
    std::array<std::uint16_t, 10> password_protection = only_method_zero<std::uint16_t, 10>();

    friend bool operator==(const InitialData&, const InitialData&) = default;

    static void layout(auto& codec, auto& self) {
        codec.tag("ID  ");
        codec(self.level);
        transfer_byte(codec, self.capabilities, 0);
        transfer_byte(codec, self.refused, 0);
        transfer_byte(codec, self.objections, 0);
        codec.unused(2);
        codec(self.batch_size, self.segment_limit, self.message_limit, self.sequence_wrap);
        codec(self.channel);
        if (self.level < oldest_level) {
            return;  // This much is enough to refuse it by.
        }
        transfer_byte(codec, self.capabilities, 1);
        transfer_byte(codec, self.refused, 1);
        codec(self.ccsid, self.queue_manager, self.heartbeat_seconds);
        std::uint16_t remaining_length = 138;
        codec(remaining_length);
        transfer_byte(codec, self.objections, 1);
        codec.unused(1);
        codec(self.header_compression, self.message_compression);
        codec.unused(6);  // Reserved, and when to renew a TLS key.
        codec(self.conversations);
        transfer_byte(codec, self.capabilities, 2);
        transfer_byte(codec, self.refused, 2);
        codec.unused(2);
        codec(self.process);
        codec.unused(8);  // Thread and trace identifiers.
        codec(self.product, self.queue_manager_id);
        if (!codec.at_end()) {
            codec(self.password_protection);
            codec.unused(12);  // A random value, from which a password's key would be made.
        }
    }
};

/// How long to wait for a peer that owes an answer, by IBM's rule.
constexpr std::chrono::seconds patience_for(std::chrono::seconds heartbeat) {
    return heartbeat + std::min(heartbeat, std::chrono::seconds{60});
}

/// `UID `: who the client says that it runs as.
struct UserData {
    UserName short_name;
    ShortText<64> long_name;
    /// Only from IBM's Java client in its compatibility mode, which sends no credentials flow.
    ShortText<12> password = {};

    static void layout(auto& codec, auto& self) {
        codec.tag("UID ");
        codec(self.short_name, self.password, self.long_name);
        codec.unused(40);  // A Windows security identifier.
    }
};

enum class StatusCode : std::int32_t {
    unknown_channel = 1,
    wrong_channel_type = 2,
    queue_manager_unavailable = 3,
    sequence_error = 4,
    queue_manager_ending = 5,
    cannot_store = 6,
    closed = 7,
    timed_out = 8,
    protocol_error = 16,
    batch_failure = 17,
    security_failure = 20,
    wrap_mismatch = 21,
    channel_unavailable = 22,
    cipher_mismatch = 24,
    peer_name_mismatch = 25,
    certificate_problem = 26,
    tls_refresh = 28,
    unsupported_level = 242,
    negotiation_failed = 243,
};

/// Why the sender is ending the channel. A status without this body means yes.
struct Status {
    StatusCode code{};

    static void layout(auto& codec, auto& self) {
        codec.customary(8);  // The length.
        codec(self.code);
    }
};

/// Starts or ends a conversation on a shared socket, or tells a client of the queue manager's end.
struct SocketAction {
    enum class Kind : std::int32_t { start = 1, end = 2, quiescing = 7, started = 8, dismiss = 9 };

    std::uint32_t conversation = 0;
    Kind kind{};
    /// For `dismiss`: 1 if the client is to reconnect, and 0 if it is not.
    std::int32_t parameter = 0;

    static void layout(auto& codec, auto& self) {
        codec(self.conversation);
        codec.unused(4);  // The request.
        codec(self.kind, self.parameter);
        codec.unused(4);  // A number for traces.
    }
};

/// Quoin's own. It comes just before a refusal, and gives the cause in words.
struct Explanation {
    /// Longer text is cut, so that the flow fits in any segment.
    static constexpr std::size_t longest = 2048;

    std::string text;

    static void layout(Reader& reader, Explanation& self) {
        self.text = text_of(reader.raw(reader.read<std::uint32_t>()));
    }

    static void layout(Writer& writer, const Explanation& self) {
        const ByteView text = bytes_of(std::string_view{self.text}.substr(0, longest));
        writer(static_cast<std::uint32_t>(text.size()));
        writer.raw(text);
    }
};

}  // namespace quoin::wire
