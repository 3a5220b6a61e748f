// How the queue manager's TCP sockets are set, whichever end opens them.
#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "net/descriptor.hpp"

namespace quoin::net {

/// Nothing waits to be sent, and a port that was lately in use may be taken again. An idle C client
/// answers no heartbeat, so only the kernel can find that its machine has gone, which takes two
/// minutes. A failure leaves its cause in errno.
inline bool set_channel_options(const Descriptor& socket) {
    const auto set = [&](int level, int option, int value) {
        return setsockopt(socket.get(), level, option, &value, sizeof value) == 0;
    };
    return set(SOL_SOCKET, SO_REUSEADDR, 1) && set(IPPROTO_TCP, TCP_NODELAY, 1) &&
           set(SOL_SOCKET, SO_KEEPALIVE, 1) && set(IPPROTO_TCP, TCP_KEEPIDLE, 60) &&
           set(IPPROTO_TCP, TCP_KEEPINTVL, 10) && set(IPPROTO_TCP, TCP_KEEPCNT, 6);
}

}  // namespace quoin::net
