#include "server/web/port.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "admin/report.hpp"
#include "http/crowd.hpp"
#include "http/limits.hpp"
#include "net/listener.hpp"
#include "rest/site.hpp"
#include "server/administrator.hpp"
#include "server/parts.hpp"
#include "server/web/session.hpp"

namespace quoin::server {
namespace {

http::Peer peer_of(const net::Descriptor& socket) {
    const auto remote = net::Address::remote_end_of(socket.get());
    return {.host = remote.host(),
            .address = fmt::format("{}({})", remote.host(), remote.port()),
            .is_on_this_machine = remote.is_loopback()};
}

}  // namespace

struct WebPort::State {
    State(Parts& server, Administrator& administrator, std::size_t socket_limit)
        : parts(server),
          wanted(server.launch.web.value()),
          limit(socket_limit),
          site({server.queue_manager(), server.loop, server.throttled_log, server.passwords,
                administrator.host(),
                [&administrator](std::string_view command, std::string_view requester,
                                 const security::Identity& identity, Callback<admin::Report> done) {
                    administrator.report_on(command, requester, identity, std::move(done));
                },
                wanted.is_for_developers}),
          surroundings{server.loop,
                       server.throttled_log,
                       site,
                       server.tls.value(),
                       wanted.is_for_developers,
                       [this](const WebSession* session) { sessions.remove(session); }} {}

    Result<void> listen(net::Descriptor bound) {
        listener.emplace(parts.loop, parts.throttled_log, std::move(bound),
                         [this](net::Descriptor socket) {
                             if (const auto admitted = admit(std::move(socket)); !admitted) {
                                 parts.throttled_log.warning("Refused an HTTP connection: " +
                                                             admitted.error().message);
                             }
                         });
        return listener->start().map_error([&](const Error& error) {
            listener.reset();
            return Error{fmt::format("{}, on {}", error.message, wanted.address.text())};
        });
    }

    Result<void> admit(net::Descriptor socket) {
        http::Peer peer = peer_of(socket);
        if (!sessions.make_room(limit)) {
            return fail(fmt::format("{} came when {} were being answered, which is the limit",
                                    peer.address, limit));
        }
        auto session =
            std::make_unique<WebSession>(surroundings, std::move(socket), std::move(peer));
        return session->start().map([&] { sessions.add(std::move(session)); });
    }

    Parts& parts;
    WebLaunch wanted;
    std::size_t limit;
    rest::Site site;
    WebSession::Surroundings surroundings;
    http::Crowd<WebSession> sessions;
    std::optional<net::Listener> listener;
};

std::size_t WebPort::share_of(std::size_t descriptor_limit) {
    return std::min(http::descriptors_per_place * http::limits::connections, descriptor_limit / 4);
}

WebPort::WebPort(Parts& parts, Administrator& administrator, std::size_t descriptors)
    : state_(std::make_unique<State>(parts, administrator,
                                     descriptors / http::descriptors_per_place)) {}

WebPort::~WebPort() = default;

Result<void> WebPort::open() {
    Parts& parts = state_->parts;
    const WebLaunch& wanted = state_->wanted;
    Result<void> opened =
        (parts.claim.web_socket ? Result<net::Descriptor>{std::move(*parts.claim.web_socket)}
                                : bind_port(wanted.address))
            .and_then([&](net::Descriptor bound) { return state_->listen(std::move(bound)); });
    if (opened) {
        parts.log.information("Serving HTTP on " + wanted.address.text());
    } else if (!wanted.is_essential) {
        parts.log.warning(fmt::format("There is no HTTP port (--http-port sets another): {}",
                                      opened.error().message));
        return {};
    }
    return opened;
}

void WebPort::stop_receiving() {
    state_->listener.reset();
    state_->sessions.wind_down();
}

bool WebPort::has_backlog() const {
    return state_->sessions.has_backlog();
}

}  // namespace quoin::server
