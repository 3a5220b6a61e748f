#include "server/group/mesh.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "replica/fields.hpp"

namespace quoin::server::group {

Mesh::Mesh(net::EventLoop& loop, Diagnostics& log, const Launch& launch, Greeting own)
    : loop_(loop), log_(log), launch_(launch), own_(std::move(own)) {
    for (const Seat& seat : launch.seats) {
        if (seat.name != launch.name) {
            Peer& peer = peers_.try_emplace(seat.name, seat).first->second;
            peer.caller.emplace(loop, seat, [this, &peer](Result<net::Descriptor> socket) {
                socket ? open(std::move(*socket), &peer)
                       : note_trouble(peer, socket.error().message);
            });
        }
    }
}

Result<void> Mesh::start(replica::Replica& replica, net::Descriptor listening_socket) {
    replica_ = &replica;
    listener_.emplace(loop_, log_, std::move(listening_socket),
                      [this](net::Descriptor socket) { open(std::move(socket), nullptr); });
    return listener_->start().map([&] { look_after_links(); });
}

void Mesh::close() {
    replica_ = nullptr;
    listener_.reset();
    for (Peer& peer : peers_ | std::views::values) {
        peer.current = nullptr;
    }
    connections_.clear();
}

void Mesh::send(std::string_view peer, ByteView head, ByteView body) {
    if (Connection* const connection = peers_.find(peer)->second.current) {
        connection->link->send(head, body);
    }
}

void Mesh::drop(std::string_view peer) {
    if (Connection* const connection = peers_.find(peer)->second.current) {
        connection->link->close();
    }
}

std::chrono::milliseconds Mesh::time_to_link() const {
    return std::max(2 * launch_.timeout, std::chrono::milliseconds{1000});
}

void Mesh::look_after_links() {
    if (replica_ == nullptr) {
        return;
    }
    const SteadyTime now = loop_.steady_time();
    for (Connection& connection : connections_) {
        if (connection.peer == nullptr && now > connection.deadline) {
            connection.link->close("it has not answered in time");
        }
    }
    for (Peer& peer : peers_ | std::views::values) {
        if (peer.current == nullptr &&
            std::ranges::count(connections_, &peer, &Connection::called) == 0) {
            peer.caller->call(time_to_link());
        }
    }
    loop_.at(now + (launch_.timeout / 2), [this] { look_after_links(); });
}

void Mesh::open(net::Descriptor socket, Peer* called) {
    if (replica_ == nullptr || (called != nullptr && called->current != nullptr)) {
        return;
    }
    const auto is_stranger = [](const Connection& each) {
        return each.called == nullptr && each.peer == nullptr;
    };
    if (std::ranges::count_if(connections_, is_stranger) >= std::ptrdiff_t{most_strangers}) {
        connections_.erase(std::ranges::find_if(connections_, is_stranger));
    }
    Connection& connection = connections_.emplace_back();
    connection.address = net::Address::remote_end_of(socket.get()).host();
    connection.called = called;
    connection.deadline = loop_.steady_time() + time_to_link();
    Link::Handler& handler = *this;
    connection.link.emplace(loop_, std::move(socket),
                            called == nullptr ? tls::Role::server : tls::Role::client, buffers_,
                            handler);
    if (const Result<void> started = connection.link->start(launch_.key); !started) {
        log_.error("Cannot link to another replica: " + started.error().message);
        connections_.pop_back();
    }
}

std::list<Mesh::Connection>::iterator Mesh::connection_of(const Link& link) {
    return std::ranges::find(connections_, &link,
                             [](const Connection& each) { return &*each.link; });
}

void Mesh::on_secured(Link& link) {
    link.send(replica::bytes_of_fields(own_), {});
}

void Mesh::on_frame(Link& link, ByteView frame) {
    Connection& connection = *connection_of(link);
    connection.peer == nullptr ? greet(connection, frame)
                               : replica_->on_frame(connection.peer->seat.name, frame);
}

void Mesh::greet(Connection& connection, ByteView frame) {
    const Result<Greeting> greeting = accept_greeting(frame, own_);
    if (!greeting) {
        connection.link->close(greeting.error().message);
        return;
    }
    Peer& peer = peers_.at(greeting->name);
    if (connection.called != nullptr && connection.called != &peer) {
        connection.link->close(fmt::format("it is replica {} that answers", greeting->name));
        return;
    }
    connection.peer = &peer;
    connection.life = greeting->life;
    if (peer.current != nullptr) {
        // If another life is the living one, this link soon falls silent and it will call again.
        if (peer.current->life != connection.life || !is_preferred(connection)) {
            connection.link->close();
            return;
        }
        peer.current->link->close();
        unlink(peer);
    } else {
        log_.information(
            fmt::format("Linked to replica {} at {}", peer.seat.name, connection.address));
    }
    peer.current = &connection;
    peer.trouble.clear();
    replica_->on_linked(peer.seat.name);
}

/// When two have called each other at once, both must keep the same link.
bool Mesh::is_preferred(const Connection& connection) const {
    return (connection.called != nullptr) == (own_.name < connection.peer->seat.name);
}

void Mesh::unlink(Peer& peer) {
    peer.current = nullptr;
    replica_->on_unlinked(peer.seat.name);
}

void Mesh::on_ended(Link& link) {
    const auto connection = connection_of(link);
    const std::string& cause = link.cause();
    if (Peer* const peer = connection->peer; peer != nullptr && peer->current == &*connection) {
        log_.information(fmt::format("The link to replica {} has ended{}{}", peer->seat.name,
                                     cause.empty() ? "" : ": ", cause));
        unlink(*peer);
    } else if (connection->called != nullptr && !cause.empty()) {
        note_trouble(*connection->called, cause);
    } else if (!cause.empty()) {
        log_.warning(fmt::format("Refused a link from {}: {}", connection->address, cause));
    }
    connections_.erase(connection);
}

void Mesh::note_trouble(Peer& peer, const std::string& cause) {
    if (peer.current == nullptr && std::exchange(peer.trouble, cause) != cause) {
        log_.warning(fmt::format("Cannot link to replica {} at {}: {}", peer.seat.name,
                                 peer.seat.address(), cause));
    }
}

}  // namespace quoin::server::group
