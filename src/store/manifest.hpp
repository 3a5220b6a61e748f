// The small file that says where recovery starts. It is a twin file.
#pragma once

#include <cstdint>

#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "store/disk.hpp"
#include "store/entry.hpp"
#include "store/message.hpp"
#include "store/position.hpp"

namespace quoin::store {

/// A checkpoint is a stretch of the log. Snapshot entries within it, among the ordinary ones,
/// restate everything that was alive at its start, so recovery needs no entry from before that.
struct Manifest {
    std::uint32_t segment_bytes = 0;
    /// Counts checkpoints.
    std::uint64_t generation = 0;
    /// The end of the last write before the checkpoint.
    Position start{.segment = 1, .offset = 0};
    /// The end of its last snapshot entry.
    Position end{.segment = 1, .offset = 0};
    /// As they stood at `start`.
    EntryNumber last_entry;
    Serial next_serial{1};

    [[nodiscard]] bool is_plausible() const;

    static void transfer(auto& codec, auto& manifest) {
        codec(manifest.segment_bytes, manifest.generation, manifest.start.segment,
              manifest.start.offset, manifest.end.segment, manifest.end.offset,
              manifest.last_entry.index, manifest.last_entry.term, manifest.next_serial);
    }

    friend bool operator==(const Manifest&, const Manifest&) = default;
};

// These block.

DiskResult<void> create_manifest(Disk& disk, const Manifest& manifest);

/// `file` is the manifest, opened for Access::synced_blocks.
DiskResult<void> write_manifest(File& file, const Manifest& manifest);

struct StoredManifest {
    Manifest newest;
    /// The other copy is older or damaged, and should be written again.
    bool copies_differ;
};

Result<StoredManifest> read_manifest(Disk& disk, Diagnostics& diagnostics);

/// Whether it cannot be read because a later release wrote it, rather than for damage.
bool has_later_manifest(Disk& disk);

}  // namespace quoin::store
