// The process's connection handles, and IBM's rules on which thread may use one. Any thread may
// call these. A child of fork starts with no handles.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "client/channel.hpp"
#include "client/conversation.hpp"

namespace quoin::client {

enum class Sharing : std::uint8_t {
    /// Only the thread that connected, whose end also ends the connection.
    none,
    /// Any thread. One that finds a call in progress waits.
    block,
    /// Any thread. One that finds a call in progress gets 2219.
    no_block,
};

/// The state that MQCTL sets. Of two wishes, the later in this list wins.
enum class Consumption : std::uint8_t { started, suspended, stopped };

class Dispatcher;

struct Connection {
    Connection(Route where, Caller who, Sharing how)
        : route(std::move(where)), caller(std::move(who)), sharing(how) {}

    Channel channel;
    const Route route;
    const Caller caller;
    const Sharing sharing;
    ConnectionId id;

    /// Made by the first MQCB or MQCTL.
    std::shared_ptr<Dispatcher> dispatcher;

    /// Guards the rest, and is never held across a call or a callback.
    std::mutex mutex;
    std::condition_variable changed;
    /// Whose call is in progress. A signal handler on the same thread must not wait for it.
    std::thread::id user;
    /// The thread that is running callbacks, which alone may make calls meanwhile.
    std::thread::id host;
    Consumption consumption = Consumption::stopped;
    bool disconnected = false;
    /// The watcher is taking a step of a reconnection, for which every call waits.
    bool is_with_watcher = false;
};

/// Refuses with 2018 if there is none, or this thread has no business with it.
Outcome<std::shared_ptr<Connection>> find_connection(MQHCONN handle);

/// The sole use of a connection, for one call.
class Lease {
public:
    /// Refusals: 2018, 2219, 2500.
    static Outcome<Lease> take(MQHCONN handle);
    /// For a connection that `find_connection` has given already.
    static Outcome<Lease> take(MQHCONN handle, std::shared_ptr<Connection> found);

    Lease(Lease&&) noexcept = default;
    ~Lease();

    [[nodiscard]] MQHCONN handle() const { return handle_; }
    [[nodiscard]] const std::shared_ptr<Connection>& connection() const { return connection_; }
    [[nodiscard]] Channel& channel() const { return connection_->channel; }
    [[nodiscard]] bool is_within_callback() const { return is_within_callback_; }

    /// Makes the handle invalid, also for threads that are waiting for it.
    void retire();

    /// Ends it early. The caller has the connection's mutex, and a share of the connection.
    void release(const std::unique_lock<std::mutex>& proof);

private:
    Lease(MQHCONN handle, std::shared_ptr<Connection> connection, bool is_within_callback)
        : handle_(handle),
          connection_(std::move(connection)),
          is_within_callback_(is_within_callback) {}

    MQHCONN handle_;
    std::shared_ptr<Connection> connection_;
    bool is_within_callback_;
};

/// Lends a lease to the callbacks that its call runs, so that they can make calls of their own.
class Hosting {
public:
    explicit Hosting(const Lease& lease) : connection_(*lease.connection()) { swap_roles(); }
    ~Hosting() { swap_roles(); }

    Hosting(const Hosting&) = delete;
    Hosting& operator=(const Hosting&) = delete;

private:
    void swap_roles();

    Connection& connection_;
};

MQHCONN add_handle(std::shared_ptr<Connection> connection);

struct OwnHandle {
    MQHCONN handle;
    std::shared_ptr<Connection> connection;
};

/// The calling thread's unshared connections that are still up.
std::vector<OwnHandle> own_handles();

/// Where the calling thread keeps the explanation of its latest call.
std::string& thread_explanation();

}  // namespace quoin::client
