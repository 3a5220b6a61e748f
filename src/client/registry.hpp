// The callbacks that a connection has registered, and the calls that it owes them.
//
// Only the thread that has the use of the connection touches it. A callback may register and
// deregister, so a deregistered one is only marked, and leaves when its last calls have been made.
#pragma once

#include <list>
#include <utility>
#include <vector>

#include <cmqc.h>

#include "client/channel.hpp"

namespace quoin::client {

/// What MQCB was told.
struct CallbackDefinition {
    PMQCB_FUNCTION function = nullptr;
    MQLONG options = MQCBDO_NONE;
    MQLONG longest = MQCBD_FULL_MSG_LENGTH;
    MQMD descriptor{};
    MQGMO get_options{};
    wire::GetCall get;
};

struct Registration {
    /// MQHO_NONE for the event handler, and MQHO_UNUSABLE_HOBJ once it is closed.
    MQHOBJ handle = MQHO_NONE;
    CallbackDefinition definition;
    void* area = nullptr;
    bool is_suspended = false;
    bool is_deregistered = false;
    bool has_had_register_call = false;
    /// It is between its start call and its stop call.
    bool is_started = false;
    bool server_has_selection = false;
    bool server_has_request = false;
    /// The get options of that request, which a reconnectable connection may have changed.
    MQLONG sent_options = MQGMO_NONE;

    [[nodiscard]] bool is_consumer() const { return handle != MQHO_NONE; }
    [[nodiscard]] bool is_active() const { return !is_suspended && !is_deregistered; }
};

/// What a callback is told, beyond any message.
struct Occasion {
    MQLONG call_type = MQCBCT_EVENT_CALL;
    MQLONG completion = MQCC_OK;
    Reason reason = Reason::none;
    MQLONG state = MQCS_NONE;
    /// For MQRC_RECONNECTING. The callback may change it.
    MQLONG* reconnect_delay = nullptr;
};

class Registry {
public:
    explicit Registry(MQHCONN connection) : connection_(connection) {}

    /// Null if there is none.
    Registration* find(MQHOBJ handle);
    [[nodiscard]] bool has_active_consumer() const;

    /// Adds a registration, or changes the one that the handle has, which keeps its area.
    Registration& define(MQHOBJ handle, const CallbackDefinition& definition, void* area);
    void suspend(Registration& registration);
    void deregister(Registration& registration);
    void deregister_all();
    void note_closed(MQHOBJ handle);

    void set_connection_area(void* area) { connection_area_ = area; }

    /// Lays out the flows that bring the server up to date with the consumers.
    void add_requests(Channel& channel);
    /// The server is a new one, which knows of no consumer.
    void forget_requests();

    // These run callbacks.

    /// The register and deregister calls that are owed, and if `is_started` the start calls.
    void make_owed_calls(bool is_started);
    void make_stop_calls(Reason reason);
    /// Gives the consumer a message, or the reason why it has none.
    void deliver(Channel& channel, Registration& consumer, Pushed& pushed);
    /// Says whether there was an event handler to tell.
    bool tell_event_handler(const Occasion& occasion);
    void tell_consumers(const Occasion& occasion);
    /// Tells those for whom a message may have been taken, and lost with the connection.
    void tell_of_possible_loss();

private:
    struct Contents {
        MQMD descriptor;
        MQGMO options;
        MutableByteView buffer;
        MQLONG length = 0;
    };

    void withdraw(Registration& registration);
    bool make_owed_call(Registration& registration, bool is_started);
    void call_if_asked(Registration& registration, MQLONG option, const Occasion& occasion);
    void call(Registration& registration, const Occasion& occasion);
    void call(Registration& registration, const Occasion& occasion, Contents contents);

    MQHCONN connection_;
    void* connection_area_ = nullptr;
    std::list<Registration> registrations_;
    /// Handles whose requests the server has yet to be told to drop.
    std::vector<MQHOBJ> withdrawn_;
};

}  // namespace quoin::client
