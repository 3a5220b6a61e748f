// Works out from the segments what a lost manifest said. These block.
#pragma once

#include <cstdint>

#include "store/manifest.hpp"
#include "store/offline/log_walker.hpp"

namespace quoin::store {

/// The size of the largest file.
std::uint32_t deduce_segment_size(Disk& disk, const Segments& segments);

/// Points at the newest checkpoint that is complete. Without one that will do, its end lies beyond
/// the log's, so that a reader knows that part of the checkpoint is missing.
Manifest deduce_manifest(const LogFiles& files);

}  // namespace quoin::store
