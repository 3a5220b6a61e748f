// Whether a connect is local, and the channels that an MQCD or MQSERVER describes.
// docs/connecting.md has the rules.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/reconnection/policy.hpp"
#include "client/tls_settings.hpp"
#include "client/versioned.hpp"
#include "wire/compression/methods.hpp"
#include "wire/segment.hpp"

namespace quoin::client {

struct Address {
    std::string host;
    std::string port;

    friend bool operator==(const Address&, const Address&) = default;
};

/// What a client needs to reach a queue manager over TCP.
struct ClientChannel {
    ChannelName name;
    /// To be tried in turn.
    std::vector<Address> addresses;
    std::uint32_t message_limit = wire::largest_message;
    /// The longer of the two ends' intervals is used, so this leaves the choice to the server.
    std::uint32_t heartbeat_seconds = 1;
    /// How long an address has to accept the connection, and then to give each opening answer.
    std::chrono::seconds connect_timeout{20};
    /// From `tls_settings_for`.
    TlsSettings tls;
    Reconnect default_reconnect = Reconnect::no;
    /// In a table: the queue manager or group that it serves, and its share of the connects.
    QueueManagerName group;
    std::uint32_t weight = 0;
    bool has_affinity = true;
    wire::CompressionLists compression = {};

    friend bool operator==(const ClientChannel&, const ClientChannel&) = default;
};

/// At least one of the two is set. The local queue manager is tried first.
struct Destination {
    bool local = false;
    /// What a client's channels are found by, which is done only if they come to be needed.
    const Versioned<MQCNO>* client = nullptr;
};

Outcome<Destination> choose_destination(const Versioned<MQCNO>& options);

/// The MQCNO's MQCD, or null.
void* definition_in(const Versioned<MQCNO>& options);

/// Its `tls` has only what the MQCD says.
Outcome<ClientChannel> channel_from_definition(void* place);

/// Reads `host(port),host(port)`. A missing port is 1414.
Result<std::vector<Address>> parse_connection_name(std::string_view text);

/// Reads `CHANNEL/TCP/host(port)`.
Result<ClientChannel> parse_server_variable(std::string_view text);

/// An environment variable, without blanks around it. Empty if it is not set.
std::string_view setting(const char* variable);

}  // namespace quoin::client
