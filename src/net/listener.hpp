// Accepts connections on a TCP or Unix socket.
//
// The server owns it. Only the loop's thread may call it.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>

#include "base/callback.hpp"
#include "base/diagnostics.hpp"
#include "net/address.hpp"
#include "net/descriptor.hpp"
#include "net/event_loop.hpp"

namespace quoin::net {

/// Takes the address, so that a clash shows early. Connections are refused until a Listener starts.
Result<Descriptor> bind_tcp(const Address& address);

/// Who is at the other end of a Unix socket, by the kernel's word.
struct Credentials {
    pid_t process;
    uid_t user;
};
Result<Credentials> credentials_of(const Descriptor& socket);

/// Raises this process's limit on descriptors as far as it may go, and returns it.
std::size_t raise_descriptor_limit();

class Listener final : private Watcher {
public:
    /// `accepted` gets each new socket, which does not block.
    Listener(EventLoop& loop, Diagnostics& diagnostics, Descriptor bound_socket,
             Callback<Descriptor> accepted);
    ~Listener();

    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    Result<void> start(int backlog = SOMAXCONN);

private:
    void on_ready(std::uint32_t events) override;
    void rest(int error);

    EventLoop& loop_;
    Diagnostics& diagnostics_;
    Descriptor socket_;
    Callback<Descriptor> accepted_;
    std::optional<TimerId> resting_;
};

}  // namespace quoin::net
