#include "client/handles.hpp"

#include <pthread.h>

#include <limits>
#include <map>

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

/// Unshared connections end with their thread, which backs out their units of work.
void end_thread(void* state) {
    const std::unique_ptr<ThreadState> ended{static_cast<ThreadState*>(state)};
    const std::scoped_lock lock{table().mutex};
    std::erase_if(table().entries,
                  [&](const auto& entry) { return entry.second.owner == ended.get(); });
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

Outcome<std::shared_ptr<Connection>> find(MQHCONN handle) {
    const ThreadState* caller = &this_thread();
    const std::scoped_lock lock{table().mutex};
    const auto found = table().entries.find(handle);
    if (found == table().entries.end()) {
        return unknown_handle(handle);
    }
    if (found->second.owner != nullptr && found->second.owner != caller) {
        return refuse(Reason::hconn_error,
                      "the connection belongs to another thread: to share one, connect with "
                      "MQCNO_HANDLE_SHARE_BLOCK");
    }
    return found->second.connection;
}

}  // namespace

Outcome<Lease> Lease::take(MQHCONN handle) {
    Outcome<std::shared_ptr<Connection>> found = find(handle);
    if (!found) {
        return failure_of(found);
    }
    Connection& connection = **found;
    std::unique_lock lock{connection.in_use, std::defer_lock};
    const bool is_nested = connection.user == std::this_thread::get_id();
    if (connection.sharing == Sharing::block && !is_nested) {
        lock.lock();
    } else if (is_nested || !lock.try_lock()) {
        return refuse(Reason::call_in_progress, "another call is in progress on the connection");
    }
    if (connection.disconnected) {
        return unknown_handle(handle);
    }
    connection.user = std::this_thread::get_id();
    return Lease{handle, std::move(*found), std::move(lock)};
}

Lease::~Lease() {
    if (connection_) {
        connection_->user = std::thread::id{};
    }
}

void Lease::retire() {
    connection_->disconnected = true;
    const std::scoped_lock lock{table().mutex};
    table().entries.erase(handle_);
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
        if (entry.owner == caller && !entry.connection->channel.has_ended()) {
            own.push_back({handle, entry.connection});
        }
    }
    return own;
}

std::string& thread_explanation() {
    return this_thread().explanation;
}

}  // namespace quoin::client
