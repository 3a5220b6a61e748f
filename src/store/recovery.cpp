#include "store/recovery.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "store/files.hpp"
#include "store/log_scanner.hpp"
#include "store/replay.hpp"
#include "store/sector.hpp"
#include "store/segment_pool.hpp"
#include "store/withdrawals.hpp"

namespace quoin::store {
namespace {

/// The first segment is made before the manifest, so a crash in between leaves it alone and blank.
/// Any other log without a manifest is someone's data.
Result<void> expect_no_log(Disk& disk, const Segments& segments) {
    if (segments.empty()) {
        return {};
    }
    Bytes first(sector_size);
    const bool is_blank = segments == Segments{1} &&
                          disk.open(segment_file(1), Access::read)
                              .and_then([&](auto file) { return file->read(0, first); })
                              .has_value() &&
                          inspect_sector(first, 1, 0).state == SectorState::unwritten;
    if (!is_blank) {
        return fail(fmt::format("{} is missing, though the log beside it has been used",
                                disk.path_of(manifest_file)));
    }
    return {};
}

DiskResult<void> create_store(Disk& disk, std::uint32_t segment_bytes) {
    Manifest manifest;
    manifest.segment_bytes = segment_bytes;
    // The first segment is not prewritten, so that a new queue manager is ready at once.
    return disk.remove(unfinished_file)
        .and_then([&] { return create_segment(disk, 1, segment_bytes, Prewrite::no); })
        .and_then([&] { return create_manifest(disk, manifest); });
}

/// Lists the segments, after making the store if there is none.
Result<Segments> find_or_create(Disk& disk, std::uint32_t segment_bytes) {
    // A process that was killed may have left a rename that can be seen and is not durable.
    const auto names = as_result(disk.sync_folder().and_then([&] { return disk.list(); }));
    if (!names) {
        return failure_of(names);
    }
    Segments segments = segments_among(*names);
    if (std::ranges::find(*names, manifest_file) != names->end()) {
        return segments;
    }
    return expect_no_log(disk, segments)
        .and_then([&] { return as_result(create_store(disk, segment_bytes)); })
        .map([] { return Segments{1}; });
}

Result<void> expect_present(const Disk& disk, Catalog& catalog, const Segments& segments) {
    for (const auto& [segment, bytes] : catalog.usage().live_bytes()) {
        if (!segments.contains(segment)) {
            return fail(fmt::format("{} is missing, and held {} bytes of queued messages",
                                    disk.path_of(segment_file(segment)), bytes));
        }
    }
    return {};
}

/// Left in place, its sectors could later be taken for part of a new write in the same place.
DiskResult<void> erase_tail(Disk& disk, Diagnostics& diagnostics, const UnfinishedTail& tail) {
    if (tail.size == 0) {
        return {};
    }
    const std::string name = segment_file(tail.segment);
    diagnostics.information(
        fmt::format("Discarding a write that was never finished or confirmed: {} at offset {}",
                    disk.path_of(name), tail.offset));
    return disk.open(name, Access::synced_blocks).and_then([&](std::unique_ptr<File> file) {
        return file->write(tail.offset, BlockBuffer::zeroed(tail.size).bytes());
    });
}

/// Clears up after the last run, and gives the manifest's file.
DiskResult<std::unique_ptr<File>> tidy(Disk& disk, Diagnostics& diagnostics,
                                       const StoredManifest& stored, const UnfinishedTail& tail) {
    return erase_tail(disk, diagnostics, tail)
        .and_then([&] { return disk.remove(unfinished_file); })
        .and_then([&] { return disk.remove(scratch_file); })
        .and_then([&] { return disk.open(manifest_file, Access::synced_blocks); })
        .and_then([&](std::unique_ptr<File> file) {
            return (stored.copies_differ ? write_manifest(*file, stored.newest)
                                         : DiskResult<void>{})
                .map([&] { return std::move(file); });
        });
}

std::vector<SegmentNumber> unused_among(const Segments& segments, SegmentNumber first_replayed,
                                        const SegmentUsage& usage) {
    std::vector<SegmentNumber> unused;
    std::ranges::copy_if(segments, std::back_inserter(unused), [&](SegmentNumber segment) {
        return segment < first_replayed && !usage.live_bytes().contains(segment);
    });
    return unused;
}

/// One reading of the log, which passes over the stretches that are known to be withdrawn.
struct Reading {
    Reading(const Manifest& manifest, Company kept_company, Withdrawals withdrawn)
        : company(kept_company),
          known(std::move(withdrawn)),
          catalog(manifest.next_serial),
          replay(catalog, manifest.end),
          history(manifest.last_entry) {}

    /// Whether it has applied entries that turned out not to count.
    [[nodiscard]] bool is_spoilt() const { return found.count() > known.count(); }

    Result<void> visit(const Entry& entry, Extent extent) {
        const bool is_withdrawal = entry.kind == EntryKind::withdrawal;
        if (is_withdrawal ? found.note(entry, extent) : is_spoilt() || known.cover(extent.start)) {
            return {};
        }
        if (company == Company::group && !is_housekeeping(entry.kind)) {
            history.add(entry.number.term, extent);
        }
        return replay.apply(entry, extent);
    }

    Company company;
    Withdrawals known;
    Withdrawals found;
    Catalog catalog;
    Replay replay;
    History history;
};

Result<Recovered> replay_log(Disk& disk, Diagnostics& diagnostics, const Segments& segments,
                             const StoredManifest& stored, Company company) {
    const Manifest& manifest = stored.newest;
    std::optional<Reading> reading;
    const auto read = [&](Withdrawals known) {
        reading.emplace(manifest, company, std::move(known));
        return scan_log(disk, manifest, segments, [&](const Entry& entry, Extent extent) {
            return reading->visit(entry, extent);
        });
    };
    auto scanned = read({});
    if (scanned && reading->is_spoilt()) {
        scanned = read(reading->found);
    }
    if (!scanned) {
        return failure_of(scanned);
    }
    Catalog& catalog = reading->catalog;
    if (company == Company::none) {
        catalog.erase_uncommitted();
    }
    catalog.usage().seal_before(manifest.start.segment);

    return expect_present(disk, catalog, segments)
        .and_then([&] { return as_result(tidy(disk, diagnostics, stored, scanned->tail)); })
        .map([&](std::unique_ptr<File> file) {
            std::vector<SegmentNumber> unused =
                unused_among(segments, manifest.start.segment, catalog.usage());
            return Recovered{
                .checkpoints = {manifest, std::move(file), reading->replay.unfinished_checkpoint()},
                .catalog = std::move(catalog),
                .log_end = scanned->end,
                .last_segment = *segments.rbegin(),
                .unused_segments = std::move(unused),
                .history = std::move(reading->history),
                .unfinished_commit = reading->replay.unfinished_commit(),
            };
        });
}

}  // namespace

Result<Recovered> recover(Disk& disk, Diagnostics& diagnostics, std::uint32_t new_segment_bytes,
                          Company company) {
    return find_or_create(disk, new_segment_bytes).and_then([&](const Segments& segments) {
        return read_manifest(disk, diagnostics).and_then([&](const StoredManifest& stored) {
            return replay_log(disk, diagnostics, segments, stored, company);
        });
    });
}

}  // namespace quoin::store
