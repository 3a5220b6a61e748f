#include "net/listener.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include <chrono>

#include "net/socket_options.hpp"

namespace quoin::net {
namespace {

/// So that a crowd of newcomers does not hold up those who are connected.
constexpr int accepts_in_a_turn = 32;
constexpr std::chrono::milliseconds rest_time{100};

}  // namespace

Result<Descriptor> bind_tcp(const Address& address) {
    Descriptor bound{socket(address.get()->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    // Accepted sockets inherit these options.
    if (!bound.valid() || !set_channel_options(bound) ||
        bind(bound.get(), address.get(), address.size()) != 0) {
        const int error = errno;
        return cannot("listen on", address.text(), error);
    }
    return bound;
}

Result<Credentials> credentials_of(const Descriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
        return cannot("identify", "a local application");
    }
    return Credentials{peer.pid, peer.uid};
}

std::size_t raise_descriptor_limit() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

Listener::Listener(EventLoop& loop, Diagnostics& diagnostics, Descriptor bound_socket,
                   Callback<Descriptor> accepted)
    : loop_(loop),
      diagnostics_(diagnostics),
      socket_(std::move(bound_socket)),
      accepted_(std::move(accepted)) {}

Listener::~Listener() {
    if (resting_) {
        loop_.cancel(*resting_);
    }
    loop_.forget(socket_.get(), *this);
}

Result<void> Listener::start(int backlog) {
    if (fcntl(socket_.get(), F_SETFL, O_NONBLOCK) != 0 || listen(socket_.get(), backlog) != 0) {
        return cannot("listen for", "connections");
    }
    return loop_.watch(socket_.get(), *this, EPOLLIN);
}

void Listener::on_ready(std::uint32_t /*events*/) {
    for (int count = 0; count < accepts_in_a_turn; ++count) {
        Descriptor socket{accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)};
        if (!socket.valid()) {
            // Any other error belongs to one connection, which is gone.
            if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
                rest(errno);
            }
            return;
        }
        accepted_(std::move(socket));
    }
}

/// The connection stays in the kernel's queue, so trying again at once would only spin.
void Listener::rest(int error) {
    diagnostics_.warning("New connections must wait: " + std::generic_category().message(error) +
                         ". See ulimit -n.");
    loop_.change(socket_.get(), *this, 0);
    resting_ = loop_.at(loop_.steady_time() + rest_time, [this] {
        resting_.reset();
        loop_.change(socket_.get(), *this, EPOLLIN);
    });
}

}  // namespace quoin::net
