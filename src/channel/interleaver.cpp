#include "channel/interleaver.hpp"

#include <algorithm>
#include <vector>

#include "wire/segment.hpp"

namespace quoin::channel {
namespace {

constexpr std::size_t longest_whole_write = 256 * 1024;
/// Well under the backlog at which a link stops reading, or one turn would stall the others' calls.
constexpr std::size_t turn_size = 128 * 1024;

std::size_t size_of(std::span<const Piece> pieces) {
    std::size_t size = 0;
    for (const Piece& piece : pieces) {
        size += piece.bytes.size();
    }
    return size;
}

SharedBytes kept(const Piece& piece) {
    if (piece.owner == nullptr) {
        return SharedBytes::copy_of(piece.bytes);
    }
    const auto offset = static_cast<std::size_t>(piece.bytes.data() - piece.owner->view().data());
    return piece.owner->slice(offset, piece.bytes.size());
}

/// Returns the segment's length.
std::size_t move_segment(std::deque<SharedBytes>& from, std::vector<SharedBytes>& to) {
    const std::size_t length =
        wire::segment_length(from.front().view(), wire::largest_segment).value();
    for (std::size_t left = length; left > 0;) {
        SharedBytes& next = from.front();
        const std::size_t taken = std::min(left, next.size());
        to.push_back(next.slice(0, taken));
        left -= taken;
        if (taken == next.size()) {
            from.pop_front();
        } else {
            next = next.slice(taken, next.size() - taken);
        }
    }
    return length;
}

}  // namespace

void Interleaver::send(std::span<const Piece> pieces) {
    const std::size_t size = size_of(pieces);
    if (lanes_.empty() && size <= longest_whole_write) {
        socket_.send(pieces);
        return;
    }
    const wire::SegmentHeader header = wire::decode_segment(pieces.front().bytes).value().header;
    if (header.kind == wire::HeaderKind::control ||
        (header.kind == wire::HeaderKind::plain && !ask_for_refill_)) {
        flush();
        socket_.send(pieces);
        return;
    }
    const auto lane = std::ranges::find(lanes_, header.conversation, &Lane::conversation);
    if (lane != lanes_.end()) {
        append(*lane, pieces);
    } else if (size <= longest_whole_write) {
        socket_.send(pieces);
    } else {
        lanes_.push_back({.conversation = header.conversation, .first_size = size});
        append(lanes_.back(), pieces);
        refill();
    }
}

void Interleaver::append(Lane& lane, std::span<const Piece> pieces) {
    for (const Piece& piece : pieces) {
        if (!piece.bytes.empty()) {
            lane.pieces.push_back(kept(piece));
            lane.size += piece.bytes.size();
            waiting_ += piece.bytes.size();
        }
    }
}

void Interleaver::flush() {
    while (!lanes_.empty()) {
        take_turn();
    }
}

void Interleaver::refill() {
    while (!lanes_.empty() && socket_.backlog() == 0) {
        take_turn();
        if (ask_for_refill_ && !lanes_.empty() && socket_.backlog() == 0) {
            ask_for_refill_();
            return;
        }
    }
}

void Interleaver::take_turn() {
    Lane& lane = lanes_.front();
    std::vector<SharedBytes> taken;
    std::size_t size = 0;
    while (size < turn_size && size < lane.size) {
        size += move_segment(lane.pieces, taken);
    }
    lane.size -= size;
    lane.first_size -= std::min(size, lane.first_size);
    waiting_ -= size;
    if (lane.size == 0) {
        lanes_.pop_front();
    } else {
        lanes_.splice(lanes_.end(), lanes_, lanes_.begin());
    }
    std::vector<Piece> pieces;
    pieces.reserve(taken.size());
    for (const SharedBytes& bytes : taken) {
        pieces.push_back({bytes.view(), &bytes});
    }
    socket_.send(pieces);
}

std::size_t Interleaver::excess() const {
    std::size_t excess = backlog();
    for (const Lane& lane : lanes_) {
        excess -= lane.first_size;
    }
    return excess;
}

void Interleaver::close() {
    lanes_.clear();
    waiting_ = 0;
    socket_.close();
}

}  // namespace quoin::channel
