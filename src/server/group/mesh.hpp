// A replica's links to the others, for one life. It calls each that it has no link to, and answers
// their calls. So a machine that has taken a dead one's place is heard before the others have been
// told its address.
//
// All that it is given outlives it, and the loop stops before it is destroyed. Engine thread only.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>

#include "net/listener.hpp"
#include "replica/replica.hpp"
#include "server/group/caller.hpp"
#include "server/group/greeting.hpp"
#include "server/group/link.hpp"

namespace quoin::server::group {

class Mesh final : public replica::Links, private Link::Handler {
public:
    /// When more callers than this have yet to show the key, the oldest is cut off.
    static constexpr std::size_t most_strangers = 32;

    Mesh(net::EventLoop& loop, Diagnostics& log, const Launch& launch, Greeting own);

    Result<void> start(replica::Replica& replica, net::Descriptor listening_socket);

    /// Ends every link for good, and tells the replica nothing more.
    void close();

    void send(std::string_view peer, ByteView head, ByteView body) override;
    void drop(std::string_view peer) override;

private:
    struct Connection;

    struct Peer {
        const Seat& seat;
        std::optional<Caller> caller = {};
        /// The one that the replica knows of.
        Connection* current = nullptr;
        /// The last that was logged, so that each is logged once.
        std::string trouble = {};
    };

    struct Connection {
        std::optional<Link> link = {};
        std::string address;
        /// Null if the other end has called.
        Peer* called = nullptr;
        SteadyTime deadline;
        /// Set once it has greeted us.
        Peer* peer = nullptr;
        std::uint64_t life = 0;
    };

    void on_secured(Link& link) override;
    void on_frame(Link& link, ByteView frame) override;
    void on_ended(Link& link) override;

    [[nodiscard]] std::chrono::milliseconds time_to_link() const;
    void look_after_links();
    void open(net::Descriptor socket, Peer* called);
    void greet(Connection& connection, ByteView frame);
    [[nodiscard]] bool is_preferred(const Connection& connection) const;
    void unlink(Peer& peer);
    void note_trouble(Peer& peer, const std::string& cause);
    std::list<Connection>::iterator connection_of(const Link& link);

    net::EventLoop& loop_;
    Diagnostics& log_;
    const Launch& launch_;
    Greeting own_;
    /// Null once it is closed.
    replica::Replica* replica_ = nullptr;
    EncryptedStream::Buffers buffers_;
    std::map<std::string, Peer, std::less<>> peers_;
    std::list<Connection> connections_;
    std::optional<net::Listener> listener_;
};

}  // namespace quoin::server::group
