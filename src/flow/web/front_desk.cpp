#include "flow/web/front_desk.hpp"

#include <sys/eventfd.h>

namespace quoin::flow::web {

Outbox::Outbox() : doorbell_(eventfd(0, EFD_CLOEXEC)) {}

void Outbox::ring() const {
    eventfd_write(doorbell_.get(), 1);
}

void Outbox::post(Ticket ticket, http::Response response) {
    std::unique_lock lock{mutex_};
    const bool has_rung = !responses_.empty();
    responses_.emplace_back(ticket, std::move(response));
    lock.unlock();
    if (!has_rung) {
        ring();
    }
}

Outbox::Responses Outbox::collect() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(responses_, {});
}

std::optional<Visit> FrontDesk::next(std::chrono::milliseconds wait) {
    std::unique_lock lock{mutex_};
    const auto has_visit = [this] { return !untaken_.empty(); };
    // Even a wait of no length would be a system call.
    if (!(wait.count() > 0 ? offered_.wait_for(lock, wait, has_visit) : has_visit())) {
        return std::nullopt;
    }
    return std::move(untaken_.extract(untaken_.begin()).mapped());
}

bool FrontDesk::is_waiting(Ticket ticket) const {
    const std::scoped_lock lock{mutex_};
    return unanswered_.contains(ticket);
}

void FrontDesk::respond(Ticket ticket, http::Response response) {
    std::unique_lock lock{mutex_};
    if (unanswered_.erase(ticket) > 0) {
        lock.unlock();
        outbox_.post(ticket, std::move(response));
    }
}

bool FrontDesk::offer(Visit visit) {
    std::unique_lock lock{mutex_};
    if (unanswered_.size() >= entrance.most_callers) {
        return false;
    }
    const Ticket ticket = visit.ticket;
    unanswered_.insert(ticket);
    untaken_.emplace(ticket, std::move(visit));
    lock.unlock();
    offered_.notify_one();
    return true;
}

bool FrontDesk::withdraw(Ticket ticket) {
    const std::scoped_lock lock{mutex_};
    unanswered_.erase(ticket);
    return untaken_.erase(ticket) > 0;
}

}  // namespace quoin::flow::web
