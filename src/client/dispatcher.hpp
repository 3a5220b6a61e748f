// Runs a connection's consumers from MQCTL's start to its stop, on the caller's thread or its own.
//
// The server pushes one message for each go-ahead, and none is given until a callback has returned.
// So a callback's own calls never meet a message, and a stop from within one takes nothing more.
#pragma once

#include <cstdint>

#include "client/handles.hpp"
#include "client/registry.hpp"

namespace quoin::client {

class Dispatcher {
public:
    Dispatcher(MQHCONN handle, Connection& connection)
        : connection_(connection), registry_(handle) {}

    /// The connection's, which is made when it is first needed.
    static Dispatcher& of(const Lease& lease);

    /// MQCTL, whose operation is one of the five.
    static Verdict control(MQHCONN handle, MQLONG operation, const MQCTLO& options);

    /// Stops the connection's consumers, if they are started or suspended.
    static void stop_if_running(MQHCONN handle);

    Registry& registry() { return registry_; }

    /// Makes the calls that a change to the registry has left owing. Within a callback it does
    /// nothing, since they are made when that returns.
    void settle(const Lease& lease);

private:
    using Lock = std::unique_lock<std::mutex>;

    Verdict control_from_callback(MQLONG operation);
    void interrupt(Lock& lock, Consumption wanted);
    Verdict control_at_rest(Lease lease, MQLONG operation, const MQCTLO& options);
    Verdict run(Lease lease, Consumption wanted);
    void serve();

    class Session;
    Verdict consume(Session& session);
    [[nodiscard]] Consumption wanted() const;
    Verdict take_turn();
    Verdict take_reconnection_step(Reconnector& reconnector);
    Verdict dispatch(Pushed& pushed);
    Verdict fail_for_all(Reason reason, std::string explanation);

    Connection& connection_;
    Registry registry_;
    Waker waker_;
    std::uint32_t received_ = 0;
    bool server_knows_of_start_ = false;
    /// How many there had been when the server was last told of the consumers.
    std::uint64_t reconnections_ = 0;
    /// Whether the consumers run on the thread that starts them.
    bool waits_ = false;
    bool fails_if_quiescing_ = false;

    // The connection's mutex guards the rest.

    /// What callbacks want, and may take back, and what other threads want.
    Consumption wanted_within_ = Consumption::stopped;
    Consumption wanted_outside_ = Consumption::stopped;
    /// A session lasts from a start or a resumption to a stop or a suspension.
    std::uint64_t sessions_ended_ = 0;
    /// Its thread waits out a suspension, so that all of a start's messages come on one thread.
    bool has_thread_ = false;
    bool is_starting_ = false;
    bool was_stopped_while_starting_ = false;
};

/// Asks the server whether it would take a consumer, or with no `get` only whether it is there.
Verdict check_with_server(Channel& channel, MQHOBJ handle, const wire::ConsumerCheck& check);

}  // namespace quoin::client
