// What all the links of one Service share. Engine thread only.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "channel/service.hpp"
#include "engine/queue_manager.hpp"
#include "wire/splitting.hpp"

namespace quoin::channel {

class Conversation;
class Outlet;
class SocketLink;

struct Environment {
    engine::QueueManager& queue_manager;
    Runtime& runtime;
    Diagnostics& diagnostics;
    Administration& administration;
    security::PasswordChecker* passwords = nullptr;

    /// Every write is laid out here and sent before the next begins, so a link needs no buffer.
    wire::Outgoing outgoing;
    std::vector<Piece> pieces;

    /// The memory held by calls that have only partly arrived.
    std::size_t partial_bytes = 0;
    /// Whose calls those are, and when each last grew.
    std::map<Conversation*, SteadyTime> partial_calls;

    std::map<ConnectionId, Conversation*> connected;
    /// The sockets whose terms are agreed.
    std::set<const Outlet*> instances;
    std::map<const Outlet*, SocketLink*> links;

    Afterwards afterwards = Afterwards::reconnect;
};

}  // namespace quoin::channel
