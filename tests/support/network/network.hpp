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

    /// Until `heal`, no call succeeds between these hosts and the rest. The connections that there
    /// are between them are cut if it `says_so`, and otherwise stalled. It ends any earlier one.
    void partition(std::set<std::string> hosts, bool says_so = true);
    void heal();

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
        Wire(Network& network, const std::string& from, const std::string& to);

        [[nodiscard]] SteadyTime next_deadline() const;

        std::list<Wire>::iterator place;
        bool is_awake = false;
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
    [[nodiscard]] bool are_parted(const std::string& one, const std::string& other) const;
    void wake(Wire& wire);
    bool step(Wire& wire);
    void put_idle_wires_to_sleep();
    channel::Peer peer_at(const std::string& host, const std::string& cipher_spec);

    /// Those that may have something to do. A cluster has thousands that have not.
    std::vector<Wire*> awake_;
    std::list<Wire> wires_;
    std::set<std::string> parted_;
    std::deque<Call> waiting_calls_;
    /// A handshake holds only a view of one.
    std::set<std::string> cipher_specs_;
};

}  // namespace quoin::simulation
