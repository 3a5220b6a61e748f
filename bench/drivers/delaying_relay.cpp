// A long link on loopback: passes one TCP connection at a time, and holds all that it reads, in
// either direction, for a fixed time. It limits neither the bandwidth nor the bytes on their way.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <string>
#include <thread>

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/drivers/loopback.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t longest_read = 256 * 1024;

struct Parcel {
    Clock::time_point due;
    std::string bytes;
};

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
