#include "client/handles.hpp"

#include <pthread.h>

#include <limits>
#include <map>

#include "client/reconnection/reconnector.hpp"

namespace quoin::client {
namespace {

// Nothing here is a static or thread_local object with a destructor, because applications call
// MQDISC from exit handlers, which run after some of those are destroyed.

struct ThreadState {
    std::string explanation;
};

struct Entry {
    std::shared_ptr<Connection> connection;
    /// Null if any thread may use it.
    const ThreadState* owner;
};

using Entries = std::map<MQHCONN, Entry>;

struct Table {
    std::mutex mutex;
    Entries entries;
    MQHCONN latest = 0;
    pthread_key_t thread_key{};
};

Table& table();

void mark_disconnected(Connection& connection) {
    const std::scoped_lock lock{connection.mutex};
    connection.disconnected = true;
    connection.changed.notify_all();
}

bool is_lost_for_good(Connection& connection) {
    Channel& channel = connection.channel;
    if (const Reconnector* reconnector = channel.reconnector()) {
        return reconnector->has_failed();
    }
    // The consumers' thread may be half way through an exchange, which looks like a broken one.
    const std::scoped_lock lock{connection.mutex};
    return connection.consumption == Consumption::started ? channel.socket().has_ended()
                                                          : channel.has_ended();
}

/// Unshared connections end with their thread, which backs out their units of work.
void end_thread(void* state) {
    const std::unique_ptr<ThreadState> ended{static_cast<ThreadState*>(state)};
    const std::scoped_lock lock{table().mutex};
    std::erase_if(table().entries, [&](const auto& numbered) {
        const auto& [connection, owner] = numbered.second;
        if (owner == ended.get()) {
            // Its consumers' thread may have a share of it.
            mark_disconnected(*connection);
            connection->channel.socket().shut_down();
        }
        return owner == ended.get();
    });
}

/// If the child kept the sockets open, the server would not notice the death of the parent.
void forget_after_fork() {
    for (auto& [handle, entry] : table().entries) {
        entry.connection->channel.socket().close();
    }
    table().entries.clear();
    table().mutex.unlock();
}

Table& table() {
    static Table& instance = []() -> Table& {
        auto* made = new Table;
        pthread_key_create(&made->thread_key, end_thread);
        pthread_atfork([] { table().mutex.lock(); }, [] { table().mutex.unlock(); },
                       forget_after_fork);
        return *made;
    }();
    return instance;
}

ThreadState& this_thread() {
    void* state = pthread_getspecific(table().thread_key);
    if (state == nullptr) {
        state = new ThreadState;
        pthread_setspecific(table().thread_key, state);
    }
    return *static_cast<ThreadState*>(state);
}

tl::unexpected<Refusal> unknown_handle(MQHCONN handle) {
    return refuse(Reason::hconn_error,
                  std::to_string(handle) + " is not a connection handle of this process");
}

std::optional<Entry> entry_of(MQHCONN handle) {
    const std::scoped_lock lock{table().mutex};
    const auto found = table().entries.find(handle);
    return found == table().entries.end() ? std::nullopt : std::optional{found->second};
}

/// While its consumers run, even an unshared connection is used and stopped by other threads.
/// Its event handler may run on the watcher's.
bool is_open_to_others(Connection& connection) {
    const std::scoped_lock lock{connection.mutex};
    return connection.consumption == Consumption::started ||
           connection.host == std::this_thread::get_id();
}

Outcome<void> await_turn(Connection& connection, std::unique_lock<std::mutex>& lock) {
    const auto is_started = [&] { return connection.consumption == Consumption::started; };
    const auto is_free = [&] {
        return connection.user == std::thread::id{} && connection.host == std::thread::id{};
    };
    const std::thread::id caller = std::this_thread::get_id();
    const bool is_nested = connection.user == caller;
    if (connection.host == caller && !is_nested) {
        return {};
    }
    if (!is_nested) {
        connection.changed.wait(lock, [&] { return !connection.is_with_watcher; });
    }
    if (connection.sharing == Sharing::block && !is_nested) {
        connection.changed.wait(lock, [&] { return is_free() || is_started(); });
    }
    if (is_started() && !is_nested) {
        return refuse(Reason::hconn_async_active,
                      "the connection's consumers are started, so only their callbacks may use "
                      "it: suspend or stop them with MQCTL");
    }
    if (!is_free()) {
        return refuse(Reason::call_in_progress, "another call is in progress on the connection");
    }
    return {};
}

}  // namespace

Outcome<std::shared_ptr<Connection>> find_connection(MQHCONN handle) {
    const ThreadState* caller = &this_thread();
    std::optional<Entry> entry = entry_of(handle);
    if (!entry) {
        return unknown_handle(handle);
    }
    if (entry->owner != nullptr && entry->owner != caller &&
        !is_open_to_others(*entry->connection)) {
        return refuse(Reason::hconn_error,
                      "the connection belongs to another thread: to share one, connect with "
                      "MQCNO_HANDLE_SHARE_BLOCK");
    }
    return std::move(entry->connection);
}

Outcome<Lease> Lease::take(MQHCONN handle) {
    return find_connection(handle).and_then(
        [&](std::shared_ptr<Connection> found) { return take(handle, std::move(found)); });
}

Outcome<Lease> Lease::take(MQHCONN handle, std::shared_ptr<Connection> found) {
    Connection& connection = *found;
    std::unique_lock lock{connection.mutex};
    if (const Outcome<void> turn = await_turn(connection, lock); !turn) {
        return failure_of(turn);
    }
    if (connection.disconnected) {
        return unknown_handle(handle);
    }
    connection.user = std::this_thread::get_id();
    return Lease{handle, std::move(found), connection.host == connection.user};
}

Lease::~Lease() {
    if (const std::shared_ptr<Connection> kept = connection_) {
        release(std::unique_lock{kept->mutex});
    }
}

void Lease::release(const std::unique_lock<std::mutex>& /*proof*/) {
    connection_->user = {};
    connection_->changed.notify_all();
    connection_.reset();
}

void Lease::retire() {
    const std::scoped_lock lock{table().mutex};
    mark_disconnected(*connection_);
    table().entries.erase(handle_);
}

void Hosting::swap_roles() {
    const std::scoped_lock lock{connection_.mutex};
    std::swap(connection_.user, connection_.host);
}

MQHCONN add_handle(std::shared_ptr<Connection> connection) {
    const ThreadState* owner = connection->sharing == Sharing::none ? &this_thread() : nullptr;
    Table& all = table();
    const std::scoped_lock lock{all.mutex};
    // Numbers are not reused until they run out, so that a stale handle is refused.
    do {
        all.latest = all.latest == std::numeric_limits<MQHCONN>::max() ? 1 : all.latest + 1;
    } while (all.entries.contains(all.latest));
    all.entries.emplace(all.latest, Entry{std::move(connection), owner});
    return all.latest;
}

std::vector<OwnHandle> own_handles() {
    const ThreadState* caller = &this_thread();
    std::vector<OwnHandle> own;
    const std::scoped_lock lock{table().mutex};
    for (const auto& [handle, entry] : table().entries) {
        if (entry.owner == caller && !is_lost_for_good(*entry.connection)) {
            own.push_back({handle, entry.connection});
        }
    }
    return own;
}

std::string& thread_explanation() {
    return this_thread().explanation;
}

}  // namespace quoin::client
