#include "bench/drivers/loopback.hpp"

#include <cerrno>
#include <cstring>

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/time.h>
#include <unistd.h>

#include "bench/drivers/workload.hpp"

namespace quoin::bench {

int checked(int result, std::string_view call) {
    if (result < 0) {
        fail(fmt::format("{} failed: {}", call, std::strerror(errno)));
    }
    return result;
}

int loopback_socket(std::size_t port, int (*use)(int, const sockaddr*, socklen_t)) {
    const int made = checked(::socket(AF_INET, SOCK_STREAM, 0), "socket");
    const int on = 1;
    checked(::setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "setsockopt");
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<std::uint16_t>(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    checked(use(made, reinterpret_cast<const sockaddr*>(&address), sizeof address),
            fmt::format("using port {}", port));
    return made;
}

void send_all(int socket, std::string& bytes) {
    for (std::string_view rest = bytes; !rest.empty();) {
        const auto sent = static_cast<int>(::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL));
        rest.remove_prefix(static_cast<std::size_t>(checked(sent, "send")));
    }
    bytes.clear();
}

Stream::Stream(std::size_t port, std::chrono::milliseconds patience)
    : socket_(loopback_socket(port, ::connect)), input_(8 * message_size, '\0'), unread_(input_) {
    take(input_.size());
    const timeval limit{patience.count() / 1000, patience.count() % 1000 * 1000};
    checked(::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit), "setsockopt");
}

Stream::~Stream() {
    ::close(socket_);
}

bool Stream::receive() {
    const std::size_t kept = unread_.size();
    std::memmove(input_.data(), unread_.data(), kept);
    unread_ = {input_.data(), kept};
    const auto length = static_cast<int>(::recv(socket_, &input_[kept], input_.size() - kept, 0));
    if (length < 0 && (errno == EAGAIN || errno == EINTR)) {
        return false;
    }
    if (checked(length, "recv") == 0) {
        fail("the server hung up");
    }
    unread_ = {input_.data(), kept + static_cast<std::size_t>(length)};
    return true;
}

std::string_view Stream::take(std::size_t length) {
    const std::string_view taken = unread_.substr(0, length);
    unread_.remove_prefix(length);
    return taken;
}

}  // namespace quoin::bench
