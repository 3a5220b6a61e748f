// Reads the log from a checkpoint to its end, and decides whether what lies there is an interrupted
// write or damage. It blocks, and runs before anything else uses the store.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/btree_set.h>
#include <absl/functional/function_ref.h>

#include "base/result.hpp"
#include "store/disk.hpp"
#include "store/entry.hpp"
#include "store/log.hpp"
#include "store/manifest.hpp"

namespace quoin::store {

/// What a crash left of the write that it interrupted. Nobody was told of anything in it.
struct UnfinishedTail {
    SegmentNumber segment = 0;
    std::uint64_t offset = 0;
    /// Zero if there is no such write.
    std::uint64_t size = 0;
};

struct ScannedLog {
    LogEnd end;
    UnfinishedTail tail;
};

using EntryVisitor = absl::FunctionRef<Result<void>(const Entry&, Extent)>;

/// Visits each entry in order, and changes no file. `segments` are those that exist.
Result<ScannedLog> scan_log(Disk& disk, const Manifest& manifest,
                            const absl::btree_set<SegmentNumber>& segments, EntryVisitor visit);

}  // namespace quoin::store
