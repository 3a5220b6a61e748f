// Opens one TCP connection without blocking.
//
// Whoever wants the connection owns it, and gives up by destroying it. Only the loop's thread may
// call it.
#pragma once

#include <cstdint>
#include <optional>

#include "base/callback.hpp"
#include "net/address.hpp"
#include "net/descriptor.hpp"
#include "net/event_loop.hpp"

namespace quoin::net {

/// Where a connection starts from: the first free port from the address's own to the highest.
struct Source {
    Address address;
    std::uint16_t highest_port = 0;
};

class Connector final : private Watcher {
public:
    /// `done` gets a socket that does not block. It may destroy the connector.
    Connector(EventLoop& loop, Callback<Result<Descriptor>> done)
        : loop_(loop), done_(std::move(done)) {}
    ~Connector();

    Connector(const Connector&) = delete;
    Connector& operator=(const Connector&) = delete;

    /// Call it once. Unless it fails, `done` runs later.
    Result<void> start(const Address& target, const std::optional<Source>& source);

private:
    /// These give an error number, or 0.
    int open(const std::optional<Address>& source);
    [[nodiscard]] int outcome() const;

    void on_ready(std::uint32_t events) override;

    EventLoop& loop_;
    Callback<Result<Descriptor>> done_;
    Address target_;
    Descriptor socket_;
};

}  // namespace quoin::net
