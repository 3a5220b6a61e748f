#include "server/group/caller.hpp"

#include <memory>
#include <vector>

namespace quoin::server::group {

void Caller::call(std::chrono::milliseconds time_limit) {
    if (std::exchange(is_calling_, true)) {
        return;
    }
    if (const Result<net::Address> address = net::Address::parse(seat_.host, seat_.port)) {
        connect(*address, time_limit);
        return;
    }
    const auto found = std::make_shared<Result<std::vector<net::Address>>>();
    loop_.offload(
        Lane::host_names,
        [found, &seat = seat_] { *found = net::Address::look_up(seat.host, seat.port); },
        [this, found, time_limit] {
            *found ? connect((*found)->at(calls_++ % (*found)->size()), time_limit)
                   : finish(failure_of(*found));
        });
}

void Caller::connect(const net::Address& address, std::chrono::milliseconds time_limit) {
    connector_.emplace(loop_,
                       [this](Result<net::Descriptor> socket) { finish(std::move(socket)); });
    deadline_ =
        loop_.at(loop_.steady_time() + time_limit, [this] { finish(fail("nothing answers")); });
    if (const Result<void> started = connector_->start(address, std::nullopt); !started) {
        finish(failure_of(started));
    }
}

void Caller::finish(Result<net::Descriptor> outcome) {
    loop_.cancel(deadline_);
    connector_.reset();
    is_calling_ = false;
    done_(std::move(outcome));
}

}  // namespace quoin::server::group
