// The real Runtime: one thread that waits in epoll for sockets, timers and finished work.
//
// It uses epoll directly because Asio spends a third system call on each request: a read that finds
// nothing, or else an epoll_ctl.
//
// The server owns it, and it outlives all that uses it. Only the thread that runs it may call it,
// but for `post`.
#pragma once

#include <sys/epoll.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <absl/container/btree_map.h>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/runtime.hpp"
#include "net/descriptor.hpp"
#include "net/rota.hpp"
#include "net/workers.hpp"
#include "passage/spinner.hpp"

namespace quoin::net {

/// Hears of a descriptor in every turn of the loop for as long as it is ready.
class Watcher {
public:
    /// `events` are epoll's. The watcher may be destroyed within the call.
    virtual void on_ready(std::uint32_t events) = 0;

protected:
    ~Watcher() = default;
};

class EventLoop final : public Runtime {
public:
    static Result<std::unique_ptr<EventLoop>> create();
    ~EventLoop() override;

    EventLoop(const EventLoop&) = delete;
    EventLoop& operator=(const EventLoop&) = delete;

    /// Serves until the end of the turn in which `stop` is called. Then it shuts down.
    void run();
    void stop() { stopping_ = true; }

    /// Waits for work in progress. Every other job, and any submitted later, is destroyed unrun.
    void shut_down();

    WallTime wall_time() override;
    SteadyTime steady_time() override;
    void soon(Job job) override;
    TimerId at(SteadyTime deadline, Job job) override;
    void cancel(TimerId timer) override;
    void offload(Lane lane, Job work, Job done) override;
    void offload_if_slow(Lane lane, Job work, Job done) override;

    /// For any thread. The jobs of each run in the order in which it posted them.
    void post(Job job) { workers_.post(std::move(job)); }

    Result<void> watch(int descriptor, Watcher& watcher, std::uint32_t events);
    void change(int descriptor, Watcher& watcher, std::uint32_t events);
    void forget(int descriptor, Watcher& watcher);

    Rota& rota() { return rota_; }

    /// Every stream reads into this, so that an idle one holds no buffer.
    MutableByteView receive_buffer() { return *receive_buffer_; }

private:
    using ReceiveBuffer = std::array<std::byte, 256 * 1024>;

    EventLoop(Descriptor epoll, Descriptor clock, Descriptor doorbell);

    void turn();
    void wait();
    bool look(int timeout);
    [[nodiscard]] bool is_timer_due(SteadyTime now) const;
    void fire_timers();
    void set_clock();

    Descriptor epoll_;
    Descriptor clock_;
    Descriptor doorbell_;
    bool stopping_ = false;
    bool shut_down_ = false;

    std::array<epoll_event, 1024> events_{};
    /// Those of `events_` that have yet to be served.
    std::span<epoll_event> ready_;
    std::unique_ptr<ReceiveBuffer> receive_buffer_;

    std::vector<Job> soon_;
    std::vector<Job> due_;

    absl::btree_map<TimerId, Job> timers_;
    std::uint64_t timers_made_ = 0;
    /// When `clock_` will ring, which is never after the first timer's deadline.
    SteadyTime alarm_ = SteadyTime::max();

    /// A running mean of how long the work of `offload_if_slow` takes. It has to prove itself.
    std::chrono::nanoseconds usual_work_ = std::chrono::milliseconds{10};

    Rota rota_;
    passage::Spinner spinner_;
    Workers workers_;
};

}  // namespace quoin::net
