// What the two halves of a moved socket share. They speak only by jobs posted to each other's loop,
// which run in order. Each job holds this, and so finds out if the half that it is for has gone.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>

#include "net/descriptor.hpp"
#include "server/io/threads.hpp"
#include "tls/session.hpp"
#include "wire/compression/compression.hpp"

namespace quoin::server::io {

class Carrier;
class MovedSocket;

/// What is on its way to the socket is no backlog up to this, as in the kernel's own buffer.
inline constexpr std::size_t outward_window = 128 * 1024;
/// With this much on its way to the link, the socket is not read.
inline constexpr std::size_t inward_window = 512 * 1024;

/// All that moves with a socket.
struct Cargo {
    net::Descriptor socket;
    std::optional<tls::Session> encryption;
    std::unique_ptr<wire::Compression> compression;
};

struct Crossing {
    net::EventLoop& engine;
    Thread& thread;
    /// Engine thread only.
    MovedSocket* near = nullptr;
    /// I/O thread only.
    std::shared_ptr<Carrier> far = {};

    std::mutex figures_mutex = {};
    std::optional<wire::CompressionFigures> figures = {};
};

}  // namespace quoin::server::io
