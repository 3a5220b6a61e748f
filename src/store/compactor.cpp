#include "store/compactor.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "store/piece_reader.hpp"

namespace quoin::store {
namespace {

Bytes encode_moved_piece(const Piece& piece) {
    Bytes record;
    Encoder encoder{record};
    encode_piece_heading(encoder, piece);
    encoder.raw(piece.body);
    return record;
}

}  // namespace

void Compactor::begin(const Terms& terms) {
    const std::uint64_t capacity = payload_capacity(surroundings_.settings.segment_bytes);
    const SegmentUsage& usage = catalog_.usage();
    std::vector<std::pair<std::uint64_t, SegmentNumber>> sparse;
    std::uint64_t waste = 0;
    for (const auto& [segment, live] : usage.live_bytes()) {
        if (segment < terms.first_replayed && live < capacity / 2 &&
            !unreadable_.contains(segment)) {
            sparse.emplace_back(live, segment);
            waste += capacity - live;
        }
    }
    std::ranges::sort(sparse);

    victims_.clear();
    has_moved_any_ = false;
    std::uint64_t copied = 0;
    for (const auto& [live, segment] : sparse) {
        copied += live;
        if (copied > terms.budget) {
            break;
        }
        victims_.insert(segment);
    }
    // The copies keep a segment of their own, so one victim gains nothing. That also leaves alone
    // the half-drained segment at the head of a long queue.
    busy_ = victims_.size() >= 2 && waste >= terms.least_waste;
    if (busy_) {
        next_serial_ = {};
        reached_end_ = false;
        sweep();
    }
}

void Compactor::sweep() {
    std::vector<Move> moves;
    std::size_t bytes = 0;
    std::size_t visited = 0;
    const Catalog::Messages& messages = catalog_.messages();
    auto next = messages.lower_bound(next_serial_);
    while (next != messages.end() && ++visited <= surroundings_.settings.messages_per_step() &&
           gather(*next->second, moves, bytes)) {
        ++next;
    }
    reached_end_ = next == messages.end();
    next_serial_ = reached_end_ ? Serial{} : next->first;

    for (const Move& move : moves) {
        catalog_.usage().add(move.from);
    }
    surroundings_.offload(
        Lane::housekeeping,
        [&disk = surroundings_.disk, moves = std::move(moves)]() mutable {
            PieceReader reader{disk};
            for (Move& move : moves) {
                move.record =
                    reader.read_piece(move.serial, move.number, move.from).map(encode_moved_piece);
            }
            return std::move(moves);
        },
        [this](const std::vector<Move>& read) {
            for (const Move& move : read) {
                append(move);
                catalog_.usage().subtract(move.from);
            }
            log_.when_durable([this] { go_on(); });
        });
}

/// Adds the message's pieces that lie in a victim. Says whether this step had room for them all.
bool Compactor::gather(const Message& message, std::vector<Move>& moves, std::size_t& bytes) const {
    const std::uint32_t count = message.is_persistent() ? catalog_.piece_count(message) : 0;
    for (std::uint32_t number = 0; number < count; ++number) {
        const Extent extent = catalog_.piece(message, number);
        if (!victims_.contains(extent.start.segment)) {
            continue;
        }
        if (bytes >= surroundings_.settings.piece_bytes()) {
            return false;
        }
        bytes += extent.length;
        moves.push_back({.serial = message.serial, .number = number, .from = extent});
    }
    return true;
}

void Compactor::append(const Move& move) {
    Message* message = catalog_.find(move.serial);
    if (message == nullptr) {
        return;
    }
    if (move.record) {
        has_moved_any_ = true;
        catalog_.move_piece(*message, move.number,
                            log_.append(EntryKind::moved_piece, {*move.record}));
        return;
    }
    victims_.erase(move.from.start.segment);
    // Any other failure may pass, and a later round tries again.
    if (move.record.error().reason == Reason::object_damaged &&
        unreadable_.insert(move.from.start.segment).second) {
        surroundings_.diagnostics.error(
            fmt::format("A queued message cannot be read: {}", move.record.error().explanation));
        surroundings_.found_damage();
    }
}

void Compactor::go_on() {
    if (reached_end_) {
        busy_ = false;
    } else {
        sweep();
    }
}

}  // namespace quoin::store
