#include "mover/ping.hpp"

#include <algorithm>

namespace quoin::mover {

void Ping::start() {
    sent_.bytes.resize(std::min(length_, run_.line().piece_limit()));
    std::ranges::generate(sent_.bytes,
                          [count = 0U]() mutable { return static_cast<std::byte>(count++); });
    run_.line().send(wire::SegmentType::ping, wire::flag::whole | wire::flag::confirm, sent_);
    run_.timer().set(greeting_limit, [this] {
        run_.end(own_refusal(wire::StatusCode::timed_out, "the partner did not answer the ping"));
    });
}

void Ping::receive(const wire::Segment& segment) {
    if (segment.header.type == wire::SegmentType::heartbeat) {
        return;
    }
    if (segment.header.type != wire::SegmentType::ping) {
        refuse_out_of_turn(run_, segment);
    } else if (segment.reader().read<wire::PingData>().bytes != sent_.bytes) {
        run_.end(broken_protocol("it changed the bytes of the ping"));
    } else {
        run_.close(wire::StatusCode::closed);
    }
}

}  // namespace quoin::mover
