// Hosts that call each other by name, and the ways in which their connections can fail.
#pragma once

#include <list>
#include <map>
#include <set>

#include "mover/dialer.hpp"
#include "tests/support/network/socket.hpp"

namespace quoin::simulation {

class Network {
public:
    using Listener =
        std::function<std::unique_ptr<channel::Link>(channel::Transport&, channel::Peer)>;

    explicit Network(Random& random) : medium{random} {}

    /// A CONNAME is the name of a host. With a CipherSpec, each end shows `CN=` and its name.
    mover::Dialer::Attempt dial(const std::string& from, const mover::Dialing& dialing,
                                mover::Dialer::Caller& caller);

    /// Hosts A, B and C are 192.0.2.1, 2 and 3.
    static std::string address_of(std::string_view host);

    // These act on the connections that there are now between two hosts.

    /// Both ends find that it has ended, and what was on its way may be lost.
    void cut(std::string_view one, std::string_view other);
    /// Only `other` finds that. `stranded` hears nothing until `release`, then reads what was on
    /// its way, and is never told.
    void strand(std::string_view stranded, std::string_view other);
    /// Neither hears anything until `release`.
    void stall(std::string_view one, std::string_view other);
    void release();

    /// Destroys a host's links. Unless it `says_so`, its partners are never told.
    void lose(const std::string& host, bool says_so);

    bool step();
    [[nodiscard]] SteadyTime next_deadline() const;
    [[nodiscard]] int open_sockets(std::string_view host) const;

    Medium medium;
    std::map<std::string, Listener, std::less<>> listeners;
    /// When each call was made.
    std::vector<SteadyTime> calls;

private:
    struct Wire {
        Wire(Medium& medium, const std::string& from, const std::string& to)
            : calling(medium, from, called), called(medium, to, calling) {}

        Socket calling;
        Socket called;
    };

    struct Call {
        std::string from;
        mover::Dialing dialing;
        mover::Dialer::Caller* caller;
        std::weak_ptr<void> attempt;
        SteadyTime due;
    };

    void for_each_end(std::string_view host, std::string_view other,
                      const std::function<void(Socket&, Socket&)>& act);
    bool answer_a_call();
    channel::Peer peer_at(const std::string& host, const std::string& cipher_spec);

    std::list<Wire> wires_;
    std::deque<Call> waiting_calls_;
    /// A handshake holds only a view of one.
    std::set<std::string> cipher_specs_;
};

}  // namespace quoin::simulation
