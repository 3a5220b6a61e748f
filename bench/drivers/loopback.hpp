// TCP on 127.0.0.1, for the programs that need no library. Any fault ends the process.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include <sys/socket.h>

namespace quoin::bench {

/// The result of a system call, unless that failed.
int checked(int result, std::string_view call);

/// `use` is bind or connect. Nagle's delay is off, and accepted sockets inherit that.
int loopback_socket(std::size_t port, int (*use)(int, const sockaddr*, socklen_t));

/// Sends all the bytes, and empties the string.
void send_all(int socket, std::string& bytes);

/// A client's blocking connection, with a buffer each way.
class Stream {
public:
    Stream(std::size_t port, std::chrono::milliseconds patience);
    ~Stream();
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    void write(std::string_view bytes) { output_ += bytes; }
    void flush() { send_all(socket_, output_); }

    /// Adds to what is unread, or returns false when its patience runs out.
    bool receive();

    /// This and what was taken stay valid until the next receive().
    std::string_view unread() const { return unread_; }
    std::string_view take(std::size_t length);

private:
    int socket_;
    std::string output_;
    std::string input_;
    std::string_view unread_;
};

}  // namespace quoin::bench
