// Applies log entries, in order, to a catalog.
#pragma once

#include <optional>

#include "base/result.hpp"
#include "store/catalog.hpp"
#include "store/entry.hpp"
#include "store/records.hpp"

namespace quoin::store {

class Replay {
public:
    /// The entries start at a checkpoint, which ends at `checkpoint_end`.
    Replay(Catalog& catalog, Position checkpoint_end, Bytes unfinished_commit = {})
        : catalog_(catalog),
          checkpoint_end_(checkpoint_end),
          effects_(std::move(unfinished_commit)) {}

    Result<void> apply(const Entry& entry, Extent extent);

    [[nodiscard]] const std::optional<CheckpointProgress>& unfinished_checkpoint() const {
        return unfinished_checkpoint_;
    }

    /// The parts so far of a commit that spans entries.
    [[nodiscard]] const Bytes& unfinished_commit() const { return effects_; }

private:
    Result<void> apply_snapshot(ByteView record, Extent extent, bool in_checkpoint);
    Result<void> apply_stage(ByteView record, Extent extent);
    Result<void> apply_piece(const Entry& entry, Extent extent, Unknown unknown);
    Result<void> apply_commit(ByteView record, Unknown unknown);

    Catalog& catalog_;
    Position checkpoint_end_;
    Bytes effects_;
    std::optional<CheckpointProgress> unfinished_checkpoint_;
};

}  // namespace quoin::store
