// A long link on loopback: passes one TCP connection at a time, and holds all that it reads, in
// either direction, for a fixed time. It limits neither the bandwidth nor the bytes on their way.
#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <deque>
#include <string>
#include <thread>

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t longest_read = 256 * 1024;

struct Parcel {
    Clock::time_point due;
    std::string bytes;
};

int checked(int result, std::string_view call) {
    if (result < 0) {
        fail(fmt::format("the relay's {} failed: {}", call, std::strerror(errno)));
    }
    return result;
}

/// `use` is bind or connect. Accepted sockets inherit the options.
int loopback_socket(std::size_t port, int (*use)(int, const sockaddr*, socklen_t)) {
    const int made = checked(::socket(AF_INET, SOCK_STREAM, 0), "socket");
    const int on = 1;
    checked(::setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "setsockopt");
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<std::uint16_t>(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    checked(use(made, reinterpret_cast<const sockaddr*>(&address), sizeof address), "address");
    return made;
}

/// Waits until then at most, or without limit if nothing is on its way.
bool is_readable(int source, const std::deque<Parcel>& on_the_way) {
    pollfd wanted{.fd = source, .events = POLLIN, .revents = 0};
    if (on_the_way.empty()) {
        return ::poll(&wanted, 1, -1) > 0;
    }
    const std::chrono::nanoseconds left =
        std::max(on_the_way.front().due - Clock::now(), Clock::duration::zero());
    const timespec limit{left.count() / std::nano::den, left.count() % std::nano::den};
    return ::ppoll(&wanted, 1, &limit, nullptr) > 0;
}

/// A sink that has gone will end the other direction, so there is nothing to do about it here.
void deliver(const Parcel& parcel, int sink) {
    std::this_thread::sleep_until(parcel.due);
    ::send(sink, parcel.bytes.data(), parcel.bytes.size(), MSG_NOSIGNAL);
}

void pass(int source, int sink, Clock::duration delay) {
    std::deque<Parcel> on_the_way;
    std::string buffer(longest_read, '\0');
    for (;;) {
        if (is_readable(source, on_the_way)) {
            const ssize_t length = ::read(source, buffer.data(), buffer.size());
            if (length <= 0) {
                break;
            }
            on_the_way.push_back(
                {Clock::now() + delay, buffer.substr(0, static_cast<std::size_t>(length))});
        }
        if (!on_the_way.empty() && on_the_way.front().due <= Clock::now()) {
            deliver(on_the_way.front(), sink);
            on_the_way.pop_front();
        }
    }
    for (const Parcel& parcel : on_the_way) {
        deliver(parcel, sink);
    }
    ::shutdown(sink, SHUT_WR);
}

[[noreturn]] void serve(std::size_t port, std::size_t target_port, Clock::duration delay) {
    const int listener = loopback_socket(port, ::bind);
    checked(::listen(listener, 1), "listen");
    fmt::print("Listening\n");
    std::fflush(stdout);
    for (;;) {
        const int caller = checked(::accept(listener, nullptr, nullptr), "accept");
        const int target = loopback_socket(target_port, ::connect);
        std::thread answers(pass, target, caller, delay);
        pass(caller, target, delay);
        answers.join();
        ::close(caller);
        ::close(target);
    }
}

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    if (argc != 4) {
        fail("arguments: PORT TARGET_PORT MICROSECONDS_EACH_WAY");
    }
    serve(parse_count(argv[1]), parse_count(argv[2]),
          std::chrono::microseconds(parse_count(argv[3])));
}
