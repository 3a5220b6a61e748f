// Compression on a client's socket. Segments are expanded before the channel reads them.
#pragma once

#include <memory>
#include <span>

#include "client/socket.hpp"
#include "wire/compression/compression.hpp"

namespace quoin::client {

class Compressor {
public:
    explicit Compressor(std::unique_ptr<wire::Compression> compression)
        : compression_(std::move(compression)) {}

    Outcome<void> send(Socket& socket, std::span<const wire::Outgoing::Part> parts);

    /// Between segments: has the next wait whole in the socket, unless it already does.
    Outcome<void> expand_next(Socket& socket);

private:
    std::unique_ptr<wire::Compression> compression_;
    wire::Compression::Buffer buffer_;
};

}  // namespace quoin::client
