#include "mover/reception.hpp"

#include <algorithm>

#include "mover/greeting.hpp"

namespace quoin::mover {
namespace {

/// A header, then `ID  `, the level and the first byte of the capabilities.
constexpr std::size_t telling_size = wire::header_size(wire::HeaderKind::plain) + 6;

bool is_from_queue_manager(ByteView start) {
    if (!text_of(start).starts_with("TSH ")) {
        return false;
    }
    const Result<wire::Segment> segment = wire::decode_segment(start);
    return segment && segment->header.type == wire::SegmentType::initial_data &&
           text_of(segment->payload).starts_with("ID  ") &&
           (std::to_integer<wire::Capabilities>(start.back()) & wire::capability::mqi_calls) == 0;
}

}  // namespace

Reception::Reception(Switchboard& switchboard, channel::Service& clients,
                     channel::Transport& transport, channel::Peer peer)
    : undecided_(std::make_unique<Undecided>(Undecided{switchboard, transport, peer})),
      link_(clients.accept(transport, std::move(peer))) {}

void Reception::receive(ByteView bytes) {
    if (undecided_) [[unlikely]] {
        decide(bytes);
    }
    link_->receive(bytes);
}

void Reception::decide(ByteView bytes) {
    Bytes& start = undecided_->start;
    const std::size_t passed_on = start.size();
    const ByteView more = bytes.first(std::min(bytes.size(), telling_size - passed_on));
    start.insert(start.end(), more.begin(), more.end());
    if (start.size() < telling_size) {
        return;
    }
    const std::unique_ptr<Undecided> known = std::move(undecided_);
    if (is_from_queue_manager(start)) {
        auto run = std::make_unique<Run>(known->switchboard, known->transport,
                                         std::move(known->peer), Origin::accepted);
        run->begin<Answerer>();
        link_ = std::move(run);
        link_->receive(ByteView{start}.first(passed_on));
    }
}

}  // namespace quoin::mover
