// Turns a folder into a store's state: an empty one if the folder is new, and otherwise the one
// that its log describes. It blocks. A store that turns out to be damaged is left as it was found.
#pragma once

#include <memory>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "store/catalog.hpp"
#include "store/checkpointer.hpp"
#include "store/disk.hpp"
#include "store/history.hpp"
#include "store/log.hpp"
#include "store/manifest.hpp"

namespace quoin::store {

struct Recovered {
    CheckpointState checkpoints;
    Catalog catalog;
    LogEnd log_end;
    SegmentNumber last_segment;
    /// Segments that exist and that nothing needs.
    std::vector<SegmentNumber> unused_segments;

    // Only a replica has these.
    History history;
    Bytes unfinished_commit;
};

/// A replica keeps the messages that are only staged, since its leader may yet commit them.
Result<Recovered> recover(Disk& disk, Diagnostics& diagnostics, std::uint32_t new_segment_bytes,
                          Company company = Company::none);

}  // namespace quoin::store
