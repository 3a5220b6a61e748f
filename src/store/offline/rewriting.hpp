// Makes a new store of what a catalog names: its messages, packed close, and then one checkpoint.
// A backup, a restore and a salvage all end in this. Serials stay as they were. It blocks.
#pragma once

#include <cstdint>

#include <absl/functional/function_ref.h>

#include "base/result.hpp"
#include "store/catalog.hpp"
#include "store/disk.hpp"

namespace quoin::store {

/// All that a store holds. The content of the messages lies on the disk that it was read from.
struct Holdings {
    Catalog catalog{Serial{1}};
    std::uint32_t segment_bytes = 0;
};

/// `to` is empty, and is durable on success. `finished_with` hears of each segment of `from` once
/// the last piece has been read from it. Every piece is checked on its way.
Result<void> rewrite_store(Holdings holdings, Disk& from, Disk& to,
                           absl::FunctionRef<void(SegmentNumber)> finished_with);

}  // namespace quoin::store
