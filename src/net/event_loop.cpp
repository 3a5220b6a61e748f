#include "net/event_loop.hpp"

#include <sys/eventfd.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <chrono>

#include "base/invariant.hpp"

namespace quoin::net {
namespace {

bool control(const Descriptor& epoll, int operation, int descriptor, void* tag,
             std::uint32_t events) {
    epoll_event event{.events = events, .data = {.ptr = tag}};
    return epoll_ctl(epoll.get(), operation, descriptor, &event) == 0;
}

}  // namespace

Result<std::unique_ptr<EventLoop>> EventLoop::create() {
    std::unique_ptr<EventLoop> loop{
        new EventLoop{Descriptor{epoll_create1(EPOLL_CLOEXEC)},
                      Descriptor{timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)},
                      Descriptor{eventfd(0, EFD_CLOEXEC)}}};
    // These two have only to end a wait. Edge-triggered, they never need to be read.
    const auto wakes_loop = [&](const Descriptor& source, void* tag) {
        return loop->epoll_.valid() && source.valid() &&
               control(loop->epoll_, EPOLL_CTL_ADD, source.get(), tag, EPOLLIN | EPOLLET);
    };
    if (!wakes_loop(loop->clock_, &loop->clock_) || !wakes_loop(loop->doorbell_, nullptr)) {
        return cannot("make", "an event loop");
    }
    return loop;
}

EventLoop::EventLoop(Descriptor epoll, Descriptor clock, Descriptor doorbell)
    : epoll_(std::move(epoll)),
      clock_(std::move(clock)),
      doorbell_(std::move(doorbell)),
      receive_buffer_(std::make_unique_for_overwrite<ReceiveBuffer>()),
      workers_(doorbell_.get()) {}

EventLoop::~EventLoop() {
    shut_down();
}

void EventLoop::run() {
    while (!stopping_) {
        turn();
    }
    shut_down();
}

void EventLoop::shut_down() {
    stopping_ = shut_down_ = true;
    workers_.stop();
    // Taken out first, because a job's destructor may call us.
    const auto jobs = std::exchange(soon_, {});
    const auto timers = std::exchange(timers_, {});
}

void EventLoop::turn() {
    // A job is due once the sockets have been looked at after it was submitted.
    due_.swap(soon_);
    if (due_.empty() && !is_timer_due(steady_time())) {
        wait();
    } else {
        look(0);
    }
    rota_.work(steady_time());
    while (!ready_.empty()) {
        const epoll_event event = ready_.front();
        ready_ = ready_.subspan(1);
        if (event.data.ptr == &clock_) {
            alarm_ = SteadyTime::max();
        } else if (event.data.ptr != nullptr) {
            static_cast<Watcher*>(event.data.ptr)->on_ready(event.events);
        }
    }
    workers_.collect();
    fire_timers();
    for (Job& job : due_) {
        std::exchange(job, nullptr)();
    }
    due_.clear();
}

/// Says whether there is anything to serve.
bool EventLoop::look(int timeout) {
    const int count =
        epoll_wait(epoll_.get(), events_.data(), static_cast<int>(events_.size()), timeout);
    invariant(count >= 0 || errno == EINTR, "epoll_wait succeeds");
    ready_ = std::span{events_}.first(static_cast<std::size_t>(std::max(count, 0)));
    return count > 0 || rota_.has_work() || workers_.has_finished_any();
}

void EventLoop::wait() {
    if (spinner_.spin_until([this] { return look(0); })) {
        return;
    }
    set_clock();
    look(workers_.prepare_to_sleep() && rota_.prepare_to_sleep() ? -1 : 0);
    workers_.wake();
    rota_.wake();
}

bool EventLoop::is_timer_due(SteadyTime now) const {
    return !timers_.empty() && timers_.begin()->first.deadline <= now;
}

WallTime EventLoop::wall_time() {
    return std::chrono::floor<WallTime::duration>(std::chrono::system_clock::now());
}

SteadyTime EventLoop::steady_time() {
    return std::chrono::steady_clock::now();
}

void EventLoop::soon(Job job) {
    if (!shut_down_) {
        soon_.push_back(std::move(job));
    }
}

void EventLoop::offload(Lane lane, Job work, Job done) {
    if (!shut_down_) {
        workers_.submit(lane, std::move(work), std::move(done));
    }
}

void EventLoop::offload_if_slow(Lane lane, Job work, Job done) {
    constexpr std::chrono::microseconds quick{400};
    const auto took = std::make_shared<std::chrono::nanoseconds>();
    Job timed = [took, work = std::move(work)]() mutable {
        const auto start = std::chrono::steady_clock::now();
        work();
        *took = std::chrono::steady_clock::now() - start;
    };
    Job noted = [this, took, done = std::move(done)]() mutable {
        usual_work_ += (*took - usual_work_) / 8;
        done();
    };
    if (usual_work_ > quick || shut_down_) {
        offload(lane, std::move(timed), std::move(noted));
        return;
    }
    timed();
    workers_.post(std::move(noted));
}

TimerId EventLoop::at(SteadyTime deadline, Job job) {
    const TimerId timer{deadline, ++timers_made_};
    if (!shut_down_) {
        timers_.emplace(timer, std::move(job));
    }
    return timer;
}

void EventLoop::cancel(TimerId timer) {
    // The job is destroyed only when the map is whole again.
    const auto cancelled = timers_.extract(timer);
}

/// The clock is only ever brought forward. Nearly every timer is cancelled, and an alarm that rings
/// for nothing now and then costs far less than a system call for each.
void EventLoop::set_clock() {
    if (timers_.empty() || timers_.begin()->first.deadline >= alarm_) {
        return;
    }
    alarm_ = timers_.begin()->first.deadline;
    // A time of zero would turn the clock off.
    const auto since_boot = std::max(alarm_.time_since_epoch(), std::chrono::nanoseconds{1});
    const auto seconds = std::chrono::floor<std::chrono::seconds>(since_boot);
    const itimerspec setting{.it_value = {seconds.count(), (since_boot - seconds).count()}};
    invariant(timerfd_settime(clock_.get(), TFD_TIMER_ABSTIME, &setting, nullptr) == 0,
              "the clock can be set");
}

void EventLoop::fire_timers() {
    const SteadyTime now = steady_time();
    // Timers made meanwhile wait for the next turn, so that they cannot starve the sockets.
    const std::uint64_t newest = timers_made_;
    while (is_timer_due(now) && timers_.begin()->first.number <= newest) {
        const auto first = timers_.begin();
        Job job = std::move(first->second);
        timers_.erase(first);
        job();
    }
}

Result<void> EventLoop::watch(int descriptor, Watcher& watcher, std::uint32_t events) {
    if (!control(epoll_, EPOLL_CTL_ADD, descriptor, &watcher, events)) {
        return cannot("watch", "a socket");
    }
    return {};
}

void EventLoop::change(int descriptor, Watcher& watcher, std::uint32_t events) {
    invariant(control(epoll_, EPOLL_CTL_MOD, descriptor, &watcher, events),
              "only a watched descriptor is changed");
}

void EventLoop::forget(int descriptor, Watcher& watcher) {
    control(epoll_, EPOLL_CTL_DEL, descriptor, nullptr, 0);
    for (epoll_event& event : ready_) {
        if (event.data.ptr == &watcher) {
            event.data.ptr = nullptr;
        }
    }
}

}  // namespace quoin::net
