// Decides how much disk the store holds: when to checkpoint, compact, and add or give up a segment.
//
// Beyond the log's end it keeps a reserve of segments that puts may not use. The reserve is large
// enough to remove every message and to take the checkpoints that then free their space, so a full
// disk stops puts and nothing else. Engine thread only.
#pragma once

#include <cstddef>
#include <cstdint>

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
                const Manifest& manifest, std::unique_ptr<File> manifest_file)
        : surroundings_(surroundings),
          catalog_(catalog),
          log_(log),
          pool_(pool),
          checkpointer_(surroundings, catalog, log, manifest, std::move(manifest_file)),
          compactor_(surroundings, catalog, log) {}

    /// Starts whatever is due.
    void advance();

    /// Whether a put may use the log. If not, it tries to make room.
    Room room();

    /// Whether the disk has refused to give the log more, and only the reserve is left.
    [[nodiscard]] bool is_full() const { return pool_.failure() && !has_reserve(); }

private:
    [[nodiscard]] SegmentNumber reserve_segments() const;
    [[nodiscard]] bool has_reserve() const;
    [[nodiscard]] bool is_checkpoint_due() const;
    [[nodiscard]] std::uint64_t compaction_budget() const;
    [[nodiscard]] SegmentPool::Demand demand() const;
    void retire_unused();
    void compact_if_due();

    const Surroundings& surroundings_;
    Catalog& catalog_;
    Log& log_;
    SegmentPool& pool_;
    Checkpointer checkpointer_;
    Compactor compactor_;

    std::size_t segments_retiring_ = 0;
    /// Choosing victims looks at every segment, so it is done only when there is cause.
    bool should_try_compaction_ = true;
    std::uint64_t compacted_generation_ = 0;
    bool puts_are_waiting_ = false;
};

}  // namespace quoin::store
