// The HTTP port: its listener, and every socket that it has accepted.
//
// All that it is given outlives it. Engine thread only.
#pragma once

#include <cstddef>
#include <optional>

#include "base/result.hpp"
#include "http/crowd.hpp"
#include "net/listener.hpp"
#include "server/server.hpp"
#include "server/web/session.hpp"

namespace quoin::server {

class WebPort {
public:
    /// How many of a process's descriptors are set aside for its sockets.
    static std::size_t share_of(std::size_t descriptor_limit);

    /// Without `tls`, only plain HTTP is understood.
    WebPort(net::EventLoop& loop, Diagnostics& log, const WebLaunch& wanted, http::Site& site,
            TlsService* tls, std::size_t descriptors);

    WebPort(const WebPort&) = delete;
    WebPort& operator=(const WebPort&) = delete;

    /// Binds the port itself if `bound` is invalid. Only logs the failure of a port that nobody
    /// asked for by number.
    Result<void> open(net::Descriptor bound);
    [[nodiscard]] bool is_open() const { return listener_.has_value(); }

    /// Takes no more connections or requests. Answers are still sent.
    void stop_receiving();
    [[nodiscard]] bool has_backlog() const { return sessions_.has_backlog(); }

private:
    Result<void> listen(net::Descriptor bound);
    Result<void> admit(net::Descriptor socket);

    WebLaunch wanted_;
    std::size_t limit_;
    WebSession::Surroundings surroundings_;
    http::Crowd<WebSession> sessions_;
    std::optional<net::Listener> listener_;
};

}  // namespace quoin::server
