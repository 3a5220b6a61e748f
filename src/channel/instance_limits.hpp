// MAXINST and MAXINSTC, which count a channel's sockets.
//
// A client that reconnects may find its place held by its own dead socket, and says so only in its
// MQCONN. So a socket that could be such a client's is let in, and is counted again at that call.
#pragma once

#include "channel/outlet.hpp"

namespace quoin::channel {

/// Before terms are agreed.
tl::expected<void, Ending> check_room_for_socket(const Environment& environment, const Peer& peer,
                                                 const objects::Definition& channel);

/// For an application that has just connected on this socket, and replaces no other.
Outcome<void> check_room_for_application(const Outlet& outlet);

}  // namespace quoin::channel
