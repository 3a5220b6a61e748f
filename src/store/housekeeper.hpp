// Decides how much disk the store holds: when to checkpoint, compact, and add or give up a segment.
//
// Beyond the log's end it keeps a reserve of segments that puts may not use. Gets and commits may,
// and checkpoints win it back, so a full disk stops puts and nothing else. Engine thread only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include <absl/container/btree_set.h>

#include "store/catalog.hpp"
#include "store/checkpointer.hpp"
#include "store/compactor.hpp"
#include "store/log.hpp"
#include "store/room.hpp"
#include "store/segment_pool.hpp"

namespace quoin::store {

class Housekeeper {
public:
    Housekeeper(const Surroundings& surroundings, Catalog& catalog, Log& log, SegmentPool& pool,
                CheckpointState checkpoints)
        : surroundings_(surroundings),
          catalog_(catalog),
          log_(log),
          pool_(pool),
          capacity_(payload_capacity(surroundings.settings.segment_bytes)),
          checkpointer_(surroundings, catalog, log, std::move(checkpoints)),
          compactor_(surroundings, catalog, log) {}

    /// Starts whatever is due.
    void advance();

    /// Whether a put may use the log. If not, it tries to make room.
    Room room();

    /// Whether a checkpoint or a long message should pause for the segment that is being made. They
    /// write faster than segments come, so they would reach the reserve and stop every put.
    [[nodiscard]] bool should_bulk_wait() const;

    /// Whether the disk has refused to give the log more, and only the reserve is left.
    [[nodiscard]] bool is_full() const { return pool_.failure() && !has_reserve(); }

    [[nodiscard]] const Manifest& published() const { return checkpointer_.published(); }
    [[nodiscard]] bool is_checkpointing() const { return checkpointer_.is_busy(); }
    [[nodiscard]] bool is_compacting() const { return compactor_.is_busy(); }

    /// As the log's, except that `job` also waits while the rest of the reserve is needed for a
    /// checkpoint. That holds each application at its next commit, until there is room again.
    void when_durable(Job job);

    /// Gives the segment up once all that has been appended is durable. Until the removal or move
    /// that emptied it is, a restart or a withdrawal would still need it.
    void note_emptied(SegmentNumber segment);

    /// Those before the checkpoint that either of those could need.
    [[nodiscard]] absl::btree_set<SegmentNumber> old_segments_needed();

    /// Lets those go on that no longer need to wait.
    void release_held();

private:
    /// Whole segments that are ready beyond the log's end. Negative if it is waiting for some.
    [[nodiscard]] std::int64_t spare_segments() const;
    [[nodiscard]] SegmentNumber segments_for(std::uint64_t checkpoints) const;
    [[nodiscard]] SegmentNumber reserve_segments() const { return 4 + segments_for(3); }
    [[nodiscard]] bool has_reserve() const { return spare_segments() >= reserve_segments(); }
    [[nodiscard]] bool is_making_room() const;
    [[nodiscard]] bool must_hold_commits() const;
    [[nodiscard]] bool is_checkpoint_due() const;
    [[nodiscard]] bool would_checkpoint_restore_reserve() const;
    [[nodiscard]] SegmentPool::Demand demand() const;
    void collect_emptied();
    void retire_unused();
    void compact_if_due();
    void try_again_later();

    const Surroundings& surroundings_;
    Catalog& catalog_;
    Log& log_;
    SegmentPool& pool_;
    std::uint64_t capacity_;
    Checkpointer checkpointer_;
    Compactor compactor_;

    /// Segments that even a restart would find empty. Each goes once a checkpoint has passed it.
    absl::btree_set<SegmentNumber> empty_;
    absl::btree_set<SegmentNumber> becoming_empty_;
    std::deque<Job> held_;

    /// Choosing victims looks at every segment, so it is done only when there is cause.
    bool should_try_compaction_ = true;
    std::uint64_t generation_at_last_try_ = 0;
    std::uint64_t released_at_last_try_ = 0;

    bool puts_are_waiting_ = false;
    bool retry_is_arranged_ = false;
};

}  // namespace quoin::store
