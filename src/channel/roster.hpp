// Who is connected, for an administrator to see and to stop. Engine thread only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "channel/outlet.hpp"
#include "engine/status.hpp"

namespace quoin::channel {

class Pusher;

enum class ConsumerState : std::uint8_t { none, stopped, started, suspended };

/// What only the channel knows of a handle.
struct HandleUse {
    /// A get or a consumer is waiting on it.
    bool is_active = false;
    bool reads_ahead = false;
    ConsumerState consumer = ConsumerState::none;
};

struct ApplicationStatus {
    engine::ConnectionStatus connection;
    /// In full: the connection has only as much of it as fits in a message.
    std::string user;
    /// MQCNO_ bits.
    std::int32_t options = 0;
    ConsumerState consumers = ConsumerState::none;
    /// An idle handle may have no entry.
    std::map<engine::HandleId, HandleUse> uses;
    /// The call that is waiting for its answer.
    std::optional<wire::SegmentType> call;
};

struct SocketStatus {
    Peer peer;
    wire::InitialData terms;
    /// Who its applications would be, before any has connected.
    UserName user;
    SocketTraffic traffic;
    wire::CompressionStatus compression = {};
    WallTime started;
    std::optional<WallTime> last_call;
    bool is_stopping = false;
    std::vector<ApplicationStatus> applications;

    [[nodiscard]] bool is_local() const { return peer.kind == Peer::Kind::local; }
    /// The client's address without its port. Empty if it is local.
    [[nodiscard]] std::string_view host() const;
};

struct ChannelStop {
    std::string_view channel;
    /// Only the clients at this address, with or without a port in brackets. Empty for all.
    std::string_view connection_name;
    /// Otherwise applications are asked to finish.
    bool is_forced = false;
};

/// A view of a Service, which outlives it.
class Roster {
public:
    explicit Roster(Environment& environment) : environment_(environment) {}

    /// Those whose terms are agreed, in the order in which they came.
    [[nodiscard]] std::vector<SocketStatus> sockets() const;

    /// Says how many sockets it applied to.
    std::size_t stop_channel(const ChannelStop& stop);

    /// `digits` are the end of a connection's identifier, in hexadecimal. False if there is none.
    bool stop_connection(std::string_view digits);

    /// Refuses another application on a socket that has been asked to end.
    [[nodiscard]] Outcome<void> check_not_stopping(const Outlet& outlet) const;

private:
    static bool is_running(const SocketLink& link);
    static SocketStatus status_of(SocketLink& link);
    static std::optional<ApplicationStatus> status_of(const Conversation& conversation);
    static void add_consumers(const Pusher& pusher, ApplicationStatus& status);

    Environment& environment_;
};

}  // namespace quoin::channel
