// The files of a store as they stood at one moment, from which another replica can be made.
#pragma once

#include <cstdint>
#include <vector>

#include "store/manifest.hpp"

namespace quoin::store {

struct Image {
    Manifest manifest;
    /// In order. The last is the one in which the log ended.
    std::vector<SegmentNumber> segments;
    /// How much of that last file counts.
    std::uint32_t last_bytes = 0;
    EntryNumber last_entry;
};

}  // namespace quoin::store
