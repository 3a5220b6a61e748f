// The listeners, and every socket that they have accepted or that a channel has opened, each joined
// to its channel link.
//
// The server owns it, and its arguments outlive it. Destroying it breaks every connection. Engine
// thread only.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "channel/service.hpp"
#include "net/listener.hpp"
#include "server/session.hpp"

namespace quoin::server {

/// The most sockets at once, unless the limit on descriptors allows fewer.
inline constexpr std::size_t max_sockets = 10'000;

class Sockets {
public:
    /// Without `tls`, only plain peers are understood, and without `message_channels` only clients.
    Sockets(net::EventLoop& loop, Diagnostics& diagnostics, channel::Service& service,
            std::size_t descriptor_limit, TlsService* tls = nullptr,
            mover::Service* message_channels = nullptr, std::size_t io_threads = 0);
    ~Sockets();

    Sockets(const Sockets&) = delete;
    Sockets& operator=(const Sockets&) = delete;

    Result<void> listen(net::Descriptor bound_socket, channel::Peer::Kind kind);

    /// Serves a socket that another listener has accepted, or logs why not.
    void accept(net::Descriptor socket, channel::Peer::Kind kind);

    /// Serves a TCP socket that this end has opened. See Session::start.
    Result<void> adopt(net::Descriptor socket, std::weak_ptr<Session::Opener> opener,
                       std::optional<HandshakePlan> plan);

    /// Takes no more connections or requests. Answers are still sent.
    void stop_receiving();
    [[nodiscard]] bool has_backlog() const;

    /// Has every TLS peer start again, with the keys as they now are.
    void end_encrypted();

    [[nodiscard]] std::size_t count() const { return sessions_.size(); }
    [[nodiscard]] std::size_t limit() const { return limit_; }

private:
    Result<void> admit(net::Descriptor socket, channel::Peer::Kind kind);
    [[nodiscard]] Result<void> check_room(const channel::Peer& peer) const;
    void keep(std::unique_ptr<Session> session);
    Result<channel::Peer> identify(const net::Descriptor& socket, channel::Peer::Kind kind);

    io::Threads threads_;
    Session::Surroundings surroundings_;
    std::size_t limit_;
    /// Looking a name up can block, so it is done once for each of the few who may enter the
    /// folder.
    std::map<uid_t, std::string> user_names_;
    absl::flat_hash_map<const Session*, std::unique_ptr<Session>> sessions_;
    std::list<net::Listener> listeners_;
};

}  // namespace quoin::server
