#include "store/offline/live_copy.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "store/files.hpp"
#include "store/offline/disk_view.hpp"
#include "store/offline/rewriting.hpp"
#include "store/recovery.hpp"
#include "store/sector.hpp"

namespace quoin::store {
namespace {

/// A read can meet a sector while it changes, or a spare segment while it goes. Damage stays.
constexpr int attempts = 5;

Sector sector_of(ByteView bytes, SegmentNumber segment, std::size_t number) {
    return inspect_sector(bytes.subspan(number * sector_size, sector_size), segment, number);
}

/// The sector at which the newest write in these bytes ends. Nothing if the segment is spare.
std::optional<std::size_t> end_of_newest_write(ByteView bytes, SegmentNumber segment) {
    std::size_t damaged_in_first_block = 0;
    for (std::size_t number = bytes.size() / sector_size; number-- > 0;) {
        const Sector sector = sector_of(bytes, segment, number);
        if (sector.state == SectorState::current) {
            return std::size_t{sector.header.first_of_write} + sector.header.sectors_in_write;
        }
        if (sector.state == SectorState::damaged && number < sectors_per_block) {
            ++damaged_in_first_block;
        }
    }
    // That may have been a commit, which is for recovery to judge.
    return damaged_in_first_block == sectors_per_block ? std::optional{sectors_per_block}
                                                       : std::nullopt;
}

void blank_writes_from(std::size_t first, MutableByteView bytes, SegmentNumber segment) {
    for (std::size_t number = first; number < bytes.size() / sector_size; ++number) {
        if (sector_of(bytes, segment, number).state == SectorState::current) {
            std::ranges::fill(bytes.subspan(number * sector_size, sector_size), std::byte{0});
        }
    }
}

/// One reading may see a write and miss the one before it. But a write begins only when the last is
/// complete, so a second reading has all that came before the newest write that the first one saw.
Result<void> freeze_end_of_log(Disk& disk, const Manifest& manifest, SegmentNumber highest,
                               DiskView& view) {
    for (SegmentNumber segment = std::max(highest, manifest.start.segment);; --segment) {
        const std::string name = segment_file(segment);
        const Result<Bytes> glance = read_start_of(disk, name, manifest.segment_bytes);
        if (!glance) {
            return failure_of(glance);
        }
        const std::optional<std::size_t> end = end_of_newest_write(*glance, segment);
        if (end || segment == manifest.start.segment) {
            return read_start_of(disk, name, manifest.segment_bytes).map([&](Bytes bytes) {
                blank_writes_from(end.value_or(0), bytes, segment);
                view.freeze(name, std::move(bytes));
                view.hide_segments_after(segment);
            });
        }
    }
}

/// The manifest comes first, so that the log reaches at least to the end of its checkpoint.
Result<Holdings> freeze_and_recover(Disk& disk, DiskView& view) {
    Remarks ignored;
    return read_start_of(disk, manifest_file, 2 * block_size)
        .and_then([&](Bytes bytes) {
            view.freeze(manifest_file, std::move(bytes));
            return read_manifest(view, ignored);
        })
        .and_then([&](const StoredManifest& stored) {
            return segments_on(disk).and_then([&](const Segments& segments) {
                const SegmentNumber highest = segments.empty() ? 0 : *segments.rbegin();
                return freeze_end_of_log(disk, stored.newest, highest, view);
            });
        })
        .and_then([&] { return recover(view, ignored, Settings{}.segment_bytes); })
        .map([](Recovered recovered) {
            return Holdings{std::move(recovered.catalog),
                            recovered.checkpoints.published.segment_bytes};
        });
}

/// Releases every other.
Segments keep_live_segments(const SegmentUsage& usage, Pins& pins) {
    Segments kept;
    SegmentNumber first = 1;
    for (const auto& [segment, bytes] : usage.live_bytes()) {
        if (first < segment) {
            pins.release(first, segment - 1);
        }
        kept.insert(segment);
        first = segment + 1;
    }
    pins.release(first, UINT32_MAX);
    return kept;
}

/// A segment that has been reused looks damaged, and is not.
Error explain(Error error, Disk& disk, const Segments& needed) {
    const Result<Segments> present = segments_on(disk);
    for (const SegmentNumber segment : needed) {
        if (present && !present->contains(segment)) {
            return {fmt::format(
                "{} went before it could be copied. A queue manager takes segments back from a "
                "backup when its disk is full",
                disk.path_of(segment_file(segment)))};
        }
    }
    return error;
}

}  // namespace

Result<void> copy_live_store(Disk& from, Pins& pins, Disk& to) {
    for (int attempt = 1;; ++attempt) {
        DiskView view{from};
        Result<Holdings> holdings = freeze_and_recover(from, view);
        if (holdings) {
            Segments needed = keep_live_segments(holdings->catalog.usage(), pins);
            const auto release = [&](SegmentNumber segment) {
                pins.release(segment, segment);
                needed.erase(segment);
            };
            return rewrite_store(std::move(*holdings), view, to, release)
                .map_error([&](Error error) { return explain(std::move(error), from, needed); });
        }
        if (attempt == attempts) {
            return failure_of(holdings);
        }
    }
}

}  // namespace quoin::store
