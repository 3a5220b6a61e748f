// Opens TCP connections to one other replica, whose name is looked up anew each time.
//
// The loop stops before it is destroyed. Engine thread only.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "net/connector.hpp"
#include "server/group/launch.hpp"

namespace quoin::server::group {

class Caller {
public:
    /// `done` hears the outcome of each call.
    Caller(net::EventLoop& loop, const Seat& seat, Callback<Result<net::Descriptor>> done)
        : loop_(loop), seat_(seat), done_(std::move(done)) {}

    /// Does nothing while a call is under way.
    void call(std::chrono::milliseconds time_limit);

private:
    void connect(const net::Address& address, std::chrono::milliseconds time_limit);
    void finish(Result<net::Descriptor> outcome);

    net::EventLoop& loop_;
    const Seat& seat_;
    Callback<Result<net::Descriptor>> done_;
    bool is_calling_ = false;
    /// A host's addresses take turns.
    std::size_t calls_ = 0;
    std::optional<net::Connector> connector_;
    TimerId deadline_;
};

}  // namespace quoin::server::group
