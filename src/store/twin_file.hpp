// A small file that is overwritten in place, so that it needs no free space. It holds one sector
// twice, which a disk writes whole or not at all, so that damage to one copy loses nothing.
// These calls block.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "store/disk.hpp"

namespace quoin::store {

/// Writes the first copy, and then the second. `fields` fit a sector, after a checksum.
DiskResult<void> write_twins(File& file, ByteView fields);

/// What follows the checksum in each copy, or nothing for one that fails it.
using Twins = std::array<std::optional<Bytes>, 2>;

DiskResult<Twins> read_twins(Disk& disk, std::string_view name);

}  // namespace quoin::store
