// Where the reception's thread and the instances of a flow hand each other requests and responses.
// Each way costs one wake-up, and none if the other side is busy.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "flow/web/reception.hpp"
#include "net/descriptor.hpp"

namespace quoin::flow::web {

/// The responses of all desks, on their way to the reception's thread. For any thread.
class Outbox {
public:
    using Responses = std::vector<std::pair<Ticket, http::Response>>;

    Outbox();

    /// An eventfd, to be watched edge-triggered. It never needs to be read.
    [[nodiscard]] const net::Descriptor& doorbell() const { return doorbell_; }
    void ring() const;

    void post(Ticket ticket, http::Response response);
    Responses collect();

private:
    net::Descriptor doorbell_;
    std::mutex mutex_;
    Responses responses_;
};

class FrontDesk final : public Desk {
public:
    FrontDesk(WebEntrance way_in, std::size_t longest_body, Outbox& outbox)
        : entrance(std::move(way_in)), size_limit(longest_body), outbox_(outbox) {}

    std::optional<Visit> next(std::chrono::milliseconds wait) override;
    [[nodiscard]] bool is_waiting(Ticket ticket) const override;
    void respond(Ticket ticket, http::Response response) override;

    /// False if the entrance has as many callers as it may.
    bool offer(Visit visit);

    /// The caller waits no longer. True if no instance had begun on its request, and so none will.
    bool withdraw(Ticket ticket);

    const WebEntrance entrance;
    const std::size_t size_limit;
    /// Of requests and responses in hand. Only the reception's thread uses it.
    std::size_t bytes_held = 0;

private:
    Outbox& outbox_;
    mutable std::mutex mutex_;
    std::condition_variable offered_;
    /// Tickets rise, so the first has waited longest.
    std::map<Ticket, Visit> untaken_;
    std::set<Ticket> unanswered_;
};

}  // namespace quoin::flow::web
