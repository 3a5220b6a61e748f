// The sockets of all the entrances of one process, served by a thread of their own. Whole requests
// wait at each flow's desk for one of its instances.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/diagnostics.hpp"
#include "flow/web/entrance.hpp"

namespace quoin::flow {

/// Names a caller who waits. It is never 0, and never given out twice by one reception.
using Ticket = std::uint64_t;

struct Visit {
    Ticket ticket;
    http::Request request;
    std::string body;
};

/// For any thread.
class Desk {
public:
    virtual std::optional<Visit> next(std::chrono::milliseconds wait) = 0;

    /// False once the caller has been answered, or has gone.
    [[nodiscard]] virtual bool is_waiting(Ticket ticket) const = 0;

    /// It is dropped if the caller has gone.
    virtual void respond(Ticket ticket, http::Response response) = 0;

protected:
    ~Desk() = default;
};

class Reception {
public:
    /// The diagnostics outlive it, and are called from its thread.
    explicit Reception(Diagnostics& diagnostics);
    /// Sends the responses that it has been given, and tells other callers that it is stopping.
    ~Reception();

    Reception(const Reception&) = delete;
    Reception& operator=(const Reception&) = delete;

    /// Before `start`. Entrances may share a port. The desk lasts as long as the reception.
    Result<Desk*> add(const WebEntrance& entrance, std::size_t size_limit);

    /// Returns once every port listens. With no entrance it starts no thread.
    Result<void> start();

private:
    class Service;

    std::unique_ptr<Service> service_;
};

}  // namespace quoin::flow
