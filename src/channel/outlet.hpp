// What the conversations on one socket share: who the peer is, the terms agreed with it, and the
// ways out to the peer and to the log. The socket's link owns it. Engine thread only.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "channel/environment.hpp"
#include "channel/negotiation.hpp"
#include "wire/control.hpp"

namespace quoin::channel {

/// Calls that have partly arrived may hold this much on one socket, beyond its largest message, and
/// this much on all sockets together. A call that would pass either is refused with 2071.
inline constexpr std::size_t partial_bytes_per_socket = std::size_t{64} << 20U;
inline constexpr std::size_t partial_bytes_in_all =
    wire::largest_segmented_message + partial_bytes_per_socket;

/// Text that cannot break a line or steer a terminal: all but printable ASCII becomes `\xNN`.
std::string printable(std::string_view text);

/// What has passed on a socket, before any encryption.
struct SocketTraffic {
    std::int64_t bytes_sent = 0;
    std::int64_t bytes_received = 0;
    std::int64_t writes = 0;
    std::int64_t segments_received = 0;
    std::int64_t calls = 0;

    void count(const wire::Segment& received);
};

class Outlet {
public:
    /// `wake` runs, perhaps within the engine, when a hold-up ends or an ending is asked for.
    Outlet(Environment& environment, Transport& transport, Peer peer, Job wake);
    ~Outlet();

    Outlet(const Outlet&) = delete;
    Outlet& operator=(const Outlet&) = delete;

    [[nodiscard]] Environment& environment() const { return environment_; }
    [[nodiscard]] const Peer& peer() const { return peer_; }
    [[nodiscard]] bool is_local() const { return peer_.kind == Peer::Kind::local; }

    /// Until they are agreed, only the channel and the code page are the client's.
    [[nodiscard]] const wire::InitialData& terms() const { return terms_; }
    [[nodiscard]] const ChannelRules& rules() const { return rules_; }
    [[nodiscard]] bool is_agreed() const { return agreed_; }
    [[nodiscard]] bool is_shared() const { return agreed_ && terms_.conversations > 0; }
    [[nodiscard]] bool peer_is_quoin() const { return peer_is_quoin_; }
    [[nodiscard]] const UserName& claimed_user() const { return claimed_; }
    [[nodiscard]] UserName user() const { return rules_.user.empty() ? claimed_ : rules_.user; }

    /// The longest message that may pass, whole or as one that the queue manager splits or joins.
    [[nodiscard]] std::uint32_t message_limit(bool is_segmented) const {
        return is_segmented && rules_.segments && peer_is_quoin_ ? wire::largest_segmented_message
                                                                 : terms_.message_limit;
    }

    void note_offer(const wire::InitialData& offer);
    void agree(const wire::InitialData& terms, const ChannelRules& rules);
    void note_claimed_user(const UserName& user) { claimed_ = user; }

    /// The memory that partly arrived calls may still take, and the record of what they have.
    [[nodiscard]] std::size_t room_for_partial_calls() const;
    void account_for_partial_call(std::size_t before, std::size_t after);

    /// Starts a write. An explanation goes first, if there is one and the peer can take it.
    wire::Outgoing& start_write(const wire::SegmentHeader& header,
                                std::string_view explanation = {});

    /// Sends the write. `owner` holds its data, or is null if the transport must copy what it
    /// keeps.
    void send(const SharedBytes* owner = nullptr);

    /// Keeps the write, which is an answer within a chain, to go with the next. So the client wakes
    /// once. If the last call has to wait, those that are kept go after a moment.
    void send_later();

    /// Whether the call in hand has another chained to it.
    [[nodiscard]] bool is_within_chain() const { return is_within_chain_; }
    void note_chain(bool is_within) { is_within_chain_ = is_within; }

    /// Sends one flow of the channel's own, under the same kind of header as `like`.
    void send_flow(const wire::SegmentHeader& like, wire::SegmentType type, std::uint8_t flags,
                   const auto& fields, std::string_view explanation = {}) {
        const wire::SegmentHeader header = header_for(like, type, flags);
        start_write(header, explanation).add_flow(header, fields);
        send();
    }

    [[nodiscard]] wire::SegmentHeader header_for(const wire::SegmentHeader& like,
                                                 wire::SegmentType type, std::uint8_t flags) const;

    struct EndHoldUp {
        void operator()(Outlet* outlet) const;
    };
    using HoldUp = std::unique_ptr<Outlet, EndHoldUp>;

    /// A client does not wait for an asynchronous put, nor know of a get that is to be pushed. So
    /// while one waits for the disk, whatever comes on the socket is held up.
    [[nodiscard]] HoldUp hold_up();
    [[nodiscard]] bool is_held_up() const { return hold_ups_ > 0; }

    /// Has the link end the socket, once the engine has returned.
    void end_soon(Ending ending);
    [[nodiscard]] const std::optional<Ending>& ending() const { return ending_; }

    /// Sends nothing from now on.
    void mute() { muted_ = true; }
    [[nodiscard]] bool is_muted() const { return muted_; }

    /// Such as `channel APP from 127.0.0.1(50312), user 'alice'`.
    [[nodiscard]] std::string describe() const;

    [[nodiscard]] SocketTraffic& traffic() { return traffic_; }

    void warn(std::string_view text) const { environment_.diagnostics.warning(printable(text)); }
    void log_refusal(std::string_view call, std::string_view application,
                     const Refusal& refusal) const;

private:
    Environment& environment_;
    Transport& transport_;
    Peer peer_;
    Job wake_;
    wire::InitialData terms_;
    ChannelRules rules_;
    UserName claimed_;
    SocketTraffic traffic_;
    std::optional<Ending> ending_;
    Bytes kept_;
    std::optional<TimerId> keeping_timer_;
    bool is_within_chain_ = false;
    std::size_t partial_bytes_ = 0;
    std::size_t hold_ups_ = 0;
    bool agreed_ = false;
    bool peer_is_quoin_ = false;
    bool muted_ = false;
};

}  // namespace quoin::channel
