// The files of a copy of a store: reading them on one replica, and writing them on another. They
// arrive beside the old files, which are replaced only once all are durable. These calls block.
#pragma once

#include <cstdint>

#include "base/result.hpp"
#include "replica/state_file.hpp"
#include "store/image.hpp"

namespace quoin::replica {

/// A stretch of one segment's file.
struct PartPlace {
    store::SegmentNumber segment;
    std::uint32_t offset;
    std::uint32_t size;
    bool is_last_of_file;
};

std::uint32_t part_count(const store::Image& image);
PartPlace place_of_part(const store::Image& image, std::uint32_t number);

struct PartContent {
    Bytes bytes;
    bool is_damaged = false;
};

Result<PartContent> read_part(store::Disk& disk, const PartPlace& place);

/// Removes what an earlier attempt has left.
Result<void> remove_incoming(store::Disk& disk);
Result<void> write_part(store::Disk& disk, const PartPlace& place, std::uint32_t segment_bytes,
                        ByteView bytes);
Result<void> finish_incoming(store::Disk& disk, const store::Manifest& manifest);

/// Goes on with a swap from wherever a crash left it. The store is not open.
Result<void> finish_swap(store::Disk& disk, State& state);

}  // namespace quoin::replica
