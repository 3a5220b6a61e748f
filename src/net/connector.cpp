#include "net/connector.hpp"

#include <utility>

#include "net/socket_options.hpp"

namespace quoin::net {

Connector::~Connector() {
    if (socket_.valid()) {
        loop_.forget(socket_.get(), *this);
    }
}

Result<void> Connector::start(const Address& target, const std::optional<Source>& source) {
    target_ = target;
    std::optional<Address> from = source ? std::optional{source->address} : std::nullopt;
    int error = open(from);
    while (error == EADDRINUSE && from && from->port() < source->highest_port) {
        from = from->with_port(static_cast<std::uint16_t>(from->port() + 1));
        error = open(from);
    }
    if (error != 0) {
        return cannot("connect to", target.text() + (from ? " from " + from->text() : ""), error);
    }
    return loop_.watch(socket_.get(), *this, EPOLLOUT);
}

int Connector::open(const std::optional<Address>& source) {
    Descriptor made{
        socket(target_.get()->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    if (!made.valid() || !set_channel_options(made) ||
        (source && bind(made.get(), source->get(), source->size()) != 0)) {
        return errno;
    }
    if (connect(made.get(), target_.get(), target_.size()) != 0 && errno != EINPROGRESS) {
        // A port can be bound twice, but has only one connection to each place.
        return source && errno == EADDRNOTAVAIL ? EADDRINUSE : errno;
    }
    socket_ = std::move(made);
    return 0;
}

int Connector::outcome() const {
    int error = 0;
    socklen_t size = sizeof error;
    if (getsockopt(socket_.get(), SOL_SOCKET, SO_ERROR, &error, &size) != 0) {
        return errno;
    }
    // If nobody listens on a port of this machine, the kernel may give that very port to the
    // caller, which then reaches itself.
    const bool is_own_echo = error == 0 && Address::local_end_of(socket_.get()).text() ==
                                               Address::remote_end_of(socket_.get()).text();
    return is_own_echo ? ECONNREFUSED : error;
}

void Connector::on_ready(std::uint32_t /*events*/) {
    const int error = outcome();
    loop_.forget(socket_.get(), *this);
    Result<Descriptor> connected = std::move(socket_);
    if (error != 0) {
        connected = cannot("connect to", target_.text(), error);
    }
    std::exchange(done_, nullptr)(std::move(connected));
}

}  // namespace quoin::net
