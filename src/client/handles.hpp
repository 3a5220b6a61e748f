// The process's connection handles, and IBM's rules on which thread may use one. Any thread may
// call these. A child of fork starts with no handles.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "client/channel.hpp"
#include "client/destination.hpp"

namespace quoin::client {

enum class Sharing : std::uint8_t {
    /// Only the thread that connected, whose end also ends the connection.
    none,
    /// Any thread. One that finds a call in progress waits.
    block,
    /// Any thread. One that finds a call in progress gets 2219.
    no_block,
};

/// Two connects with equal routes would reach the same queue manager in the same way.
struct Route {
    QueueManagerName queue_manager;
    /// Without one it is local, and `folder` is the queue manager's.
    std::optional<ClientChannel> client;
    std::filesystem::path folder;

    friend bool operator==(const Route&, const Route&) = default;
};

struct Connection {
    Connection(int descriptor, Route where, Sharing how)
        : channel(descriptor), route(std::move(where)), sharing(how) {}

    Channel channel;
    const Route route;
    const Sharing sharing;
    ConnectionId id;

    /// Held for the length of a call.
    std::mutex in_use;
    /// Whose call that is. A signal handler that calls from the same thread must not wait for it.
    std::atomic<std::thread::id> user;
    bool disconnected = false;
};

/// The sole use of a connection, for one call.
class Lease {
public:
    /// Refusals: 2018, 2219.
    static Outcome<Lease> take(MQHCONN handle);

    Lease(Lease&&) noexcept = default;
    ~Lease();

    [[nodiscard]] Channel& channel() const { return connection_->channel; }

    /// Makes the handle invalid, also for threads that are waiting for it.
    void retire();

private:
    Lease(MQHCONN handle, std::shared_ptr<Connection> connection, std::unique_lock<std::mutex> lock)
        : handle_(handle), connection_(std::move(connection)), lock_(std::move(lock)) {}

    MQHCONN handle_;
    std::shared_ptr<Connection> connection_;
    std::unique_lock<std::mutex> lock_;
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
