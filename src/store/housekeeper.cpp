#include "store/housekeeper.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace quoin::store {
namespace {

constexpr std::chrono::seconds retry_interval{2};

}  // namespace

void Housekeeper::advance() {
    retire_unused();
    if (!checkpointer_.is_busy() && is_checkpoint_due() && !log_.is_amid_commit()) {
        checkpointer_.begin();
    }
    compact_if_due();
    pool_.work_towards(demand());
    if (checkpointer_.awaits_turn() && !should_bulk_wait()) {
        checkpointer_.write_slice();
    }
    if (is_full()) {
        try_again_later();
    }
}

Room Housekeeper::room() {
    if (has_reserve()) {
        puts_are_waiting_ = false;
        return Room::available;
    }
    if (!std::exchange(puts_are_waiting_, true)) {
        pool_.try_again();
        should_try_compaction_ = true;
    }
    advance();
    if (is_making_room()) {
        return Room::coming;
    }
    puts_are_waiting_ = false;
    return Room::none;
}

bool Housekeeper::should_bulk_wait() const {
    // The rest of each segment is its share, however fast the short puts come.
    const bool is_near_end = log_.end().offset > capacity_ * 3 / 4;
    return is_near_end && pool_.is_busy() && spare_segments() == reserve_segments();
}

void Housekeeper::when_durable(Job job) {
    if (held_.empty() && !must_hold_commits()) {
        log_.when_durable(std::move(job));
    } else {
        held_.push_back(std::move(job));
    }
}

void Housekeeper::release_held() {
    while (!held_.empty() && !must_hold_commits()) {
        Job job = std::move(held_.front());
        held_.pop_front();
        log_.when_durable(std::move(job));
    }
}

std::int64_t Housekeeper::spare_segments() const {
    return std::int64_t{pool_.last_ready()} - log_.end().segment;
}

// With the disk full, the log grows to a segment and two checkpoints before the next checkpoint is
// due, and that one must be written before the last is freed. Hence a reserve of three checkpoints.
// Its four further segments cover rounding, compaction, and the commits that are made meanwhile.

SegmentNumber Housekeeper::segments_for(std::uint64_t checkpoints) const {
    return static_cast<SegmentNumber>(checkpoints * checkpointer_.cost() / capacity_);
}

bool Housekeeper::is_making_room() const {
    return pool_.is_busy() || checkpointer_.is_busy() || compactor_.is_busy() ||
           !becoming_empty_.empty();
}

bool Housekeeper::must_hold_commits() const {
    // A new store has no reserve yet, and nothing to win back.
    return spare_segments() <= 1 + segments_for(1) && log_.end().segment > 1 && is_making_room();
}

bool Housekeeper::is_checkpoint_due() const {
    const Position start = checkpointer_.published().start;
    const Position end = log_.end();
    const std::uint64_t held = ((end.segment - start.segment) * capacity_) + end.offset;
    // The last checkpoint is part of what is held. Counting checkpoints here keeps one from making
    // the next one due.
    const std::uint64_t allowed =
        is_full() ? capacity_ + (2 * checkpointer_.cost())
                  : surroundings_.settings.checkpoint_interval_bytes + (3 * checkpointer_.cost());
    return checkpointer_.has_unfinished() || (end.segment > start.segment && held >= allowed) ||
           (is_full() && would_checkpoint_restore_reserve());
}

/// On a disk with little more than the reserve, puts would otherwise stay refused with every queue
/// empty, since nothing then makes the log grow until a checkpoint is due.
bool Housekeeper::would_checkpoint_restore_reserve() const {
    const auto taken =
        static_cast<std::int64_t>((log_.end().offset + checkpointer_.cost()) / capacity_);
    return spare_segments() + std::ssize(empty_) - taken >= reserve_segments();
}

void Housekeeper::note_emptied(SegmentNumber segment) {
    becoming_empty_.insert(segment);
    log_.when_durable([this, segment] {
        becoming_empty_.erase(segment);
        empty_.insert(segment);
    });
}

void Housekeeper::collect_emptied() {
    catalog_.usage().seal_before(log_.end().segment);
    for (const SegmentNumber segment : catalog_.usage().take_emptied()) {
        note_emptied(segment);
    }
}

absl::btree_set<SegmentNumber> Housekeeper::old_segments_needed() {
    collect_emptied();
    absl::btree_set<SegmentNumber> needed = becoming_empty_;
    for (const auto& [segment, bytes] : catalog_.usage().live_bytes()) {
        needed.insert(segment);
    }
    needed.erase(needed.lower_bound(published().start.segment), needed.end());
    return needed;
}

void Housekeeper::retire_unused() {
    collect_emptied();
    while (!empty_.empty() && *empty_.begin() < checkpointer_.published().start.segment) {
        pool_.retire(empty_.extract(empty_.begin()).value());
    }
}

void Housekeeper::compact_if_due() {
    const Manifest& published = checkpointer_.published();
    const std::uint64_t released = catalog_.usage().bytes_released();
    const bool has_cause = should_try_compaction_ || compactor_.has_moved_any() ||
                           published.generation != generation_at_last_try_ ||
                           released - released_at_last_try_ >= capacity_ / 2;
    // Interleaved with a checkpoint's slices, its copies would be no denser than before.
    if (!has_cause || compactor_.is_busy() || checkpointer_.is_busy()) {
        return;
    }
    should_try_compaction_ = false;
    generation_at_last_try_ = published.generation;
    released_at_last_try_ = released;

    // It may borrow from the reserve, since it gives back more than it takes.
    const std::int64_t to_borrow = spare_segments() - 1 - segments_for(2);
    compactor_.begin({
        .first_replayed = published.start.segment,
        .budget = static_cast<std::uint64_t>(std::max<std::int64_t>(to_borrow, 0)) * capacity_ / 2,
        .least_waste = is_full() ? 0 : checkpointer_.cost(),
    });
}

void Housekeeper::try_again_later() {
    if (std::exchange(retry_is_arranged_, true)) {
        return;
    }
    Runtime& runtime = surroundings_.runtime;
    runtime.at(runtime.steady_time() + retry_interval, [this] {
        retry_is_arranged_ = false;
        if (log_.is_out_of_segments()) {
            surroundings_.diagnostics.error(
                "Commits are waiting, because the disk is full and the log has no reserve: free "
                "some space");
        }
        pool_.try_again();
        surroundings_.changed();
    });
}

SegmentPool::Demand Housekeeper::demand() const {
    const Settings& settings = surroundings_.settings;
    const SegmentNumber end = log_.end().segment;
    const SegmentNumber reserved = end + reserve_segments();
    // A checkpoint frees an interval's worth at once, which is just what the next one needs.
    const auto interval =
        static_cast<SegmentNumber>(settings.checkpoint_interval_bytes / settings.segment_bytes);
    return {.needed = puts_are_waiting_ || !held_.empty() ? reserved : end,
            .wanted = reserved + 1,
            .kept = reserved + 2 + interval};
}

}  // namespace quoin::store
