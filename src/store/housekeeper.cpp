#include "store/housekeeper.hpp"

#include <algorithm>

namespace quoin::store {

void Housekeeper::advance() {
    retire_unused();
    if (!checkpointer_.is_busy() && is_checkpoint_due()) {
        checkpointer_.begin();
    }
    compact_if_due();
    pool_.work_towards(demand());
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
    if (pool_.is_busy() || checkpointer_.is_busy() || compactor_.is_busy() ||
        segments_retiring_ > 0) {
        return Room::coming;
    }
    puts_are_waiting_ = false;
    return Room::none;
}

/// With the disk full, the log after a checkpoint grows to a segment and two snapshots before the
/// next is due, and that one must be written before the first is freed. The other two segments are
/// for compaction, and for the commits that are made meanwhile.
SegmentNumber Housekeeper::reserve_segments() const {
    const std::uint64_t capacity = payload_capacity(surroundings_.settings.segment_bytes);
    return static_cast<SegmentNumber>(4 + (3 * catalog_.snapshot_bytes() / capacity));
}

bool Housekeeper::has_reserve() const {
    return pool_.last_ready() >= log_.end().segment + reserve_segments();
}

bool Housekeeper::is_checkpoint_due() const {
    const Settings& settings = surroundings_.settings;
    const std::uint64_t capacity = payload_capacity(settings.segment_bytes);
    const Position start = checkpointer_.published().start;
    const Position end = log_.end();
    const std::uint64_t held = ((end.segment - start.segment) * capacity) + end.offset;
    // The last checkpoint is part of what is held. Counting snapshots here keeps one checkpoint
    // from making the next one due.
    return end.segment > start.segment &&
           held >= (is_full()
                        ? capacity + (2 * catalog_.snapshot_bytes())
                        : settings.checkpoint_interval_bytes + (3 * catalog_.snapshot_bytes()));
}

void Housekeeper::retire_unused() {
    for (const SegmentNumber segment : catalog_.usage().take_unused()) {
        // Until the removal or move that emptied it is durable, a restart would still need it.
        ++segments_retiring_;
        log_.when_durable([this, segment] {
            --segments_retiring_;
            pool_.retire(segment);
        });
    }
}

void Housekeeper::compact_if_due() {
    const std::uint64_t generation = checkpointer_.published().generation;
    if (std::exchange(compacted_generation_, generation) != generation) {
        should_try_compaction_ = true;
    }
    if (should_try_compaction_ && !compactor_.is_busy()) {
        // A round that was worth starting may have left more than its budget allowed.
        should_try_compaction_ = compactor_.begin(compaction_budget());
    }
}

/// Compaction may borrow from the reserve, since it gives back more than it takes, but it leaves
/// enough for a checkpoint.
std::uint64_t Housekeeper::compaction_budget() const {
    const std::uint64_t capacity = payload_capacity(surroundings_.settings.segment_bytes);
    const SegmentNumber untouchable = log_.end().segment + reserve_segments() - 3;
    if (pool_.last_ready() <= untouchable) {
        return 0;
    }
    return (pool_.last_ready() - untouchable) * capacity / 2;
}

SegmentPool::Demand Housekeeper::demand() const {
    const Settings& settings = surroundings_.settings;
    const SegmentNumber end = log_.end().segment;
    const SegmentNumber reserved = end + reserve_segments();
    return {
        .needed = puts_are_waiting_ ? reserved : end,
        .wanted = reserved + 1,
        // A checkpoint frees an interval's worth at once, which is just what the next one needs.
        .kept =
            reserved + 2 +
            static_cast<SegmentNumber>(settings.checkpoint_interval_bytes / settings.segment_bytes),
    };
}

}  // namespace quoin::store
