// A blocking socket with a buffer for reading. One thread uses it at a time. A signal never
// interrupts it, and it never raises one. Every failure is a refusal with 2009.
#pragma once

#include <sys/uio.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "passage/end.hpp"
#include "passage/spinner.hpp"
#include "wire/splitting.hpp"

namespace quoin::client {

/// A connected descriptor, which the caller owns.
Result<int> connect_tcp(const std::string& host, const std::string& port,
                        std::chrono::seconds timeout);

/// Lets any thread end another's wait for a socket.
class Waker {
public:
    Waker() = default;
    ~Waker();

    Waker(const Waker&) = delete;
    Waker& operator=(const Waker&) = delete;

    /// Makes it ready for use, and forgets any earlier `wake`.
    Outcome<void> reset();
    void wake() const;

private:
    friend class Socket;

    int descriptor_ = -1;
};

class Encryption;

class Socket {
public:
    /// The most that `peek` can show.
    static constexpr std::size_t buffer_size = 32 * 1024;

    Socket();
    ~Socket();

    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;

    /// Takes over the descriptor, and forgets all about any earlier connection.
    void attach(int descriptor);

    /// How long the peer may make no progress before a call fails. Zero is for ever.
    void set_patience(std::chrono::seconds patience);

    /// Takes the answer to a request for shared memory, through which all bytes may then go. If it
    /// cannot, the reason is 2102.
    Outcome<void> accept_passage();
    /// A write to shared memory succeeds even when nobody is left to read it.
    [[nodiscard]] Outcome<void> check_passage_has_reader() const;

    Outcome<void> send(std::span<const wire::Outgoing::Part> parts);

    /// Waits until there is something to read, or the peer has gone. False if it was woken first.
    [[nodiscard]] Outcome<bool> await_input(const Waker& waker);

    /// The next `size` bytes, which stay unread. They are valid until the next `peek` or `read`.
    Outcome<ByteView> peek(std::size_t size);

    /// Passes over bytes that `peek` has shown.
    void skip(std::size_t size);

    /// Has `bytes` read before anything else, in place of a compressed segment. They must stay
    /// valid until then, and no `peek` or `read` may pass their end.
    void put_back(ByteView bytes) { put_back_ = bytes; }
    [[nodiscard]] bool has_put_back() const { return !put_back_.empty(); }

    /// Fills `destination`, straight from the kernel where the buffer does not have the bytes.
    Outcome<void> read(MutableByteView destination);

    /// Whether the peer is known to have gone. It does not wait.
    [[nodiscard]] bool has_ended() const;
    /// Waits for that, or until the time has passed. Any thread may.
    void await_end(std::chrono::seconds longest) const;

    /// Ends the connection for both sides.
    void shut_down() const;

    /// Lets go of the descriptor and any shared memory, and leaves the connection to any other
    /// process that has it.
    void close();

private:
    friend class Encryption;

    [[nodiscard]] Outcome<bool> await_descriptor(const Waker* waker) const;

    // socket_passage.cpp
    Outcome<std::size_t> transfer_in_passage(short direction, std::span<iovec> vectors);
    Outcome<bool> await_passage(passage::Wishes wish, const Waker* waker);

    /// Fills at least one byte of the first place.
    Outcome<std::size_t> receive(std::span<iovec> places);

    /// One receive or send, by `direction`: POLLIN or POLLOUT.
    [[nodiscard]] Outcome<std::size_t> transfer(short direction, std::span<iovec> vectors);

    int descriptor_ = -1;
    std::chrono::seconds patience_{};
    std::unique_ptr<std::byte[]> buffer_;
    std::size_t start_ = 0;
    std::size_t end_ = 0;
    ByteView put_back_;
    std::vector<iovec> vectors_;
    /// Null without TLS.
    std::unique_ptr<Encryption> encryption_;
    /// Null unless memory is shared.
    std::unique_ptr<passage::End> passage_;
    passage::Spinner spinner_;
    mutable std::atomic<bool> is_shut_down_ = false;
};

}  // namespace quoin::client
