#include "server/web/port.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "http/limits.hpp"
#include "server/claim.hpp"

namespace quoin::server {
namespace {

http::Peer peer_of(const net::Descriptor& socket) {
    const auto remote = net::Address::remote_end_of(socket.get());
    return {.host = remote.host(),
            .address = fmt::format("{}({})", remote.host(), remote.port()),
            .is_on_this_machine = remote.is_loopback()};
}

}  // namespace

std::size_t WebPort::share_of(std::size_t descriptor_limit) {
    return std::min(http::descriptors_per_place * http::limits::connections, descriptor_limit / 4);
}

WebPort::WebPort(net::EventLoop& loop, Diagnostics& log, const WebLaunch& wanted, http::Site& site,
                 TlsService* tls, std::size_t descriptors)
    : wanted_(wanted),
      limit_(descriptors / http::descriptors_per_place),
      surroundings_{
          loop, log, site, tls, wanted.is_for_developers, [this](const WebSession* session) {
              sessions_.remove(session);
          }} {}

Result<void> WebPort::open(net::Descriptor bound) {
    Result<void> opened =
        (bound.valid() ? Result<net::Descriptor>{std::move(bound)} : bind_port(wanted_.address))
            .and_then([&](net::Descriptor socket) { return listen(std::move(socket)); });
    if (!opened && !wanted_.is_essential) {
        surroundings_.diagnostics.warning(fmt::format(
            "There is no HTTP port (--http-port sets another): {}", opened.error().message));
        return {};
    }
    return opened;
}

Result<void> WebPort::listen(net::Descriptor bound) {
    Diagnostics& log = surroundings_.diagnostics;
    listener_.emplace(
        surroundings_.loop, log, std::move(bound), [this, &log](net::Descriptor socket) {
            if (const auto admitted = admit(std::move(socket)); !admitted) {
                log.warning("Refused an HTTP connection: " + admitted.error().message);
            }
        });
    return listener_->start().map_error([&](const Error& error) {
        listener_.reset();
        return Error{fmt::format("{}, on {}", error.message, wanted_.address.text())};
    });
}

Result<void> WebPort::admit(net::Descriptor socket) {
    http::Peer peer = peer_of(socket);
    if (!sessions_.make_room(limit_)) {
        return fail(fmt::format("{} came when {} were being answered, which is the limit",
                                peer.address, limit_));
    }
    auto session = std::make_unique<WebSession>(surroundings_, std::move(socket), std::move(peer));
    return session->start().map([&] { sessions_.add(std::move(session)); });
}

void WebPort::stop_receiving() {
    listener_.reset();
    sessions_.wind_down();
}

}  // namespace quoin::server
