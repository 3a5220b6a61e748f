// Makes a conversation that is ready for MQI calls. What it is made from owns all of its data and
// points into none of the application's, so that a reconnection can repeat it on any thread.
#pragma once

#include <filesystem>
#include <vector>

#include "client/channel.hpp"
#include "client/destination.hpp"
#include "wire/credentials.hpp"

namespace quoin::client {

/// Two connects with equal routes would reach a queue manager in the same way.
struct Route {
    QueueManagerName queue_manager;
    /// Any one will do. Without one it is local, and `folder` is the queue manager's.
    std::vector<ClientChannel> channels;
    std::filesystem::path folder;
    ReconnectPolicy reconnection;

    [[nodiscard]] bool is_local() const { return channels.empty(); }

    friend bool operator==(const Route&, const Route&) = default;
};

/// Who is connecting.
struct Caller {
    ApplicationName application;
    wire::UserData user;
    /// From the MQCSP.
    std::optional<wire::Credentials> credentials = {};
    /// Whether a local connection is to keep to its socket, and share no memory.
    bool is_isolated = false;
};

/// A conversation that has begun.
struct Conversation {
    ConnectionId id;
    /// The one of the route's that it runs on. Null if it is local.
    const ClientChannel* definition = nullptr;
    Reconnect reconnect = Reconnect::no;
};

/// What a reconnection carries over from the conversation that was lost.
struct Resumption {
    Reconnect reconnect = Reconnect::no;
    ConnectionId connection;
    ShortText<48> queue_manager_id;
};

/// Whether an address that has refused for this reason would only do so again.
bool rules_out_reconnecting(Reason reason);

/// Tries each way that the route has, and leaves `channel` on the first that works. Whatever
/// `channel` was connected to before is dropped.
Outcome<Conversation> start_conversation(Channel& channel, const Route& route, const Caller& caller,
                                         const Resumption* resumption = nullptr);

}  // namespace quoin::client
