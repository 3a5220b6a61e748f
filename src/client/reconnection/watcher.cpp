#include "client/reconnection/watcher.hpp"

#include <pthread.h>

#include <csignal>
#include <system_error>

#include "client/reconnection/reconnector.hpp"

namespace quoin::client {
namespace {

using Lock = std::unique_lock<std::mutex>;

/// A wait on a descriptor can miss that another socket has been put behind it, so it is renewed.
constexpr std::chrono::seconds longest_wait{5};

bool is_idle(const Connection& connection) {
    return connection.user == std::thread::id{} && connection.host == std::thread::id{} &&
           connection.consumption != Consumption::started;
}

/// Has the connection for one step only. A call that comes between steps takes the rest itself.
Reconnector::Clock::time_point take_step(Connection& connection, Lock& lock) {
    connection.user = std::this_thread::get_id();
    connection.is_with_watcher = true;
    lock.unlock();
    Reconnector::Clock::time_point due;
    try {
        due = connection.channel.reconnector()->advance();
    } catch (const std::exception&) {
        // Memory or descriptors are short, which only a call could report.
        connection.channel.socket().shut_down();
        due = Reconnector::Clock::now() + longest_wait;
    }
    lock.lock();
    connection.user = {};
    connection.is_with_watcher = false;
    connection.changed.notify_all();
    return due;
}

void watch(Connection& connection) {
    const Socket& socket = connection.channel.socket();
    const auto is_over = [&] {
        return connection.disconnected || connection.channel.reconnector()->has_failed();
    };
    const auto is_settled = [&] { return is_over() || !socket.has_ended(); };
    Lock lock{connection.mutex};
    while (!is_over()) {
        lock.unlock();
        socket.await_end(longest_wait);
        lock.lock();
        connection.changed.wait(lock, [&] { return is_idle(connection) || is_settled(); });
        if (is_idle(connection) && !is_settled()) {
            const Reconnector::Clock::time_point due = take_step(connection, lock);
            connection.changed.wait_until(lock, due, is_settled);
        }
    }
}

}  // namespace

Outcome<void> start_watching(std::shared_ptr<Connection> connection) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    Outcome<void> started;
    try {
        std::thread{[owner = std::move(connection)] { watch(*owner); }}.detach();
    } catch (const std::exception& error) {
        started =
            refuse(Reason::resource_problem, std::string{"cannot start a thread: "} + error.what());
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return started;
}

}  // namespace quoin::client
