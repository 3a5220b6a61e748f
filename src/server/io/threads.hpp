// The threads that read, write, encrypt and compress for TCP sockets, so that the engine's need
// not. Each starts when it is first given a socket.
//
// It outlives the sockets that it has been given. Engine thread only.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <thread>

#include "net/event_loop.hpp"
#include "server/encrypted_stream.hpp"

namespace quoin::server::io {

struct Thread {
    /// Others may only `post` to it.
    std::unique_ptr<net::EventLoop> loop;
    /// For the thread's own use.
    EncryptedStream::Buffers buffers = {};
    /// For the engine's.
    std::size_t sockets = 0;
    std::thread thread = {};
};

class Threads {
public:
    static constexpr std::size_t descriptors_each = 3;

    explicit Threads(std::size_t count) : count_(count) {}
    /// Lets each finish what has been posted to it.
    ~Threads();

    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;

    [[nodiscard]] bool is_empty() const { return count_ == 0; }

    /// The one with the fewest sockets. Null if none can be started.
    Thread* choose();

private:
    Thread* start_another();

    std::size_t count_;
    std::list<Thread> threads_;
};

}  // namespace quoin::server::io
