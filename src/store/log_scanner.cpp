#include "store/log_scanner.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/files.hpp"
#include "store/sector.hpp"

namespace quoin::store {
namespace {

class Scanner {
public:
    Scanner(Disk& disk, const Manifest& manifest, EntryVisitor visit)
        : disk_(disk),
          visit_(visit),
          bytes_(manifest.segment_bytes),
          next_bytes_(manifest.segment_bytes),
          sector_count_(manifest.segment_bytes / sector_size),
          found_{.end = {manifest.start, manifest.last_entry}, .tail = {}} {}

    [[nodiscard]] const ScannedLog& found() const { return found_; }

    /// Visits the whole writes from `start` to the end of its segment. Says whether anything at all
    /// was written there.
    Result<bool> scan_segment(Position start) {
        if (auto loaded = load(start.segment); !loaded) {
            return failure_of(loaded);
        }
        const std::size_t first = start.offset / sector_payload;
        std::size_t next = first;
        while (const std::optional<std::size_t> count = gather_write(next)) {
            if (auto visited = visit_write(next, *count); !visited) {
                return failure_of(visited);
            }
            next += *count;
        }
        return examine_rest(next).map([&](bool has_tail) { return has_tail || next > first; });
    }

    /// A segment after the log's end must not have been written to.
    Result<void> expect_unused(SegmentNumber segment) {
        return load_first_block(segment).and_then([&]() -> Result<void> {
            if (sector(0).state == SectorState::current) {
                return damage(found_.end.position,
                              "the log stops here, yet goes on in " + segment_file(segment));
            }
            return {};
        });
    }

private:
    /// A process that was killed may have left a write that can be read and is not durable. What
    /// recovery shows must not vanish in a later power cut, so the file is synced.
    Result<void> load(SegmentNumber segment) {
        const auto start_reading = [&](SegmentNumber next) {
            return disk_.start_reading(segment_file(next), next_bytes_.bytes());
        };
        const bool is_first = std::exchange(segment_, segment) == 0;
        const DiskResult<void> outcome =
            (next_reading_ ? std::exchange(next_reading_, nullptr) : start_reading(segment))();
        std::swap(bytes_, next_bytes_);
        // Only a long log gains, and the last such read is in vain.
        if (outcome && !is_first) {
            next_reading_ = start_reading(segment + 1);
        }
        return as_result(outcome);
    }

    Result<void> load_first_block(SegmentNumber segment) {
        segment_ = segment;
        return as_result(disk_.open(segment_file(segment), Access::read).and_then([&](auto file) {
            return file->read(0, bytes_.bytes().first(block_size));
        }));
    }

    [[nodiscard]] Sector sector(std::size_t number) const {
        return inspect_sector(bytes_.bytes().subspan(number * sector_size, sector_size), segment_,
                              number);
    }

    [[nodiscard]] Position position_of(std::size_t number) const {
        return {segment_, static_cast<std::uint32_t>(number * sector_payload)};
    }

    [[nodiscard]] tl::unexpected<Error> damage(Position position, std::string_view what) const {
        return fail(describe_damage(disk_, position, what));
    }

    /// If a whole write starts at sector `first`, joins its payload and gives its count of sectors.
    std::optional<std::size_t> gather_write(std::size_t first) {
        payload_.clear();
        for (std::size_t number = first; number < sector_count_; ++number) {
            const Sector next = sector(number);
            if (next.state != SectorState::current || next.header.first_of_write != first) {
                break;
            }
            payload_.insert(payload_.end(), next.payload.begin(), next.payload.end());
            if (number + 1 == first + next.header.sectors_in_write) {
                return next.header.sectors_in_write;
            }
        }
        return std::nullopt;
    }

    Result<void> visit_write(std::size_t first, std::size_t count) {
        Decoder decoder{payload_};
        Position previous_end;
        decoder(previous_end.segment, previous_end.offset);
        if (previous_end != found_.end.position || found_.tail.size != 0) {
            return damage(found_.end.position, "a write is missing, though later ones were made");
        }
        for (ByteView rest = decoder.rest(); !rest.empty();) {
            Position start = position_of(first);
            start.offset += static_cast<std::uint32_t>(payload_.size() - rest.size());
            const Result<std::size_t> size = visit_entry(rest, start);
            if (!size) {
                return damage(start, size.error().message);
            }
            rest = rest.subspan(*size);
        }
        found_.end.position = position_of(first + count);
        return {};
    }

    Result<std::size_t> visit_entry(ByteView bytes, Position start) {
        return decode_entry(bytes).and_then([&](const Entry& entry) -> Result<std::size_t> {
            const std::uint64_t expected = found_.end.last_entry.next(entry.kind).index;
            if (entry.number.index != expected && entry.kind != EntryKind::withdrawal) {
                return fail(fmt::format("entry {} is where entry {} should be", entry.number.index,
                                        expected));
            }
            found_.end.last_entry = entry.number;
            const Extent extent{start, static_cast<std::uint32_t>(entry.size())};
            return visit_(entry, extent).map([&] { return entry.size(); });
        });
    }

    /// No whole write starts at sector `first`. That is the end of the segment's log, unless what
    /// follows shows that a write there was once complete. Says whether part of a write is left.
    Result<bool> examine_rest(std::size_t first) {
        std::size_t write_end = std::min(first + sectors_per_block, sector_count_);
        std::optional<std::size_t> first_damaged;
        std::optional<std::size_t> first_unwritten;
        bool has_tail = false;
        bool has_later_write = false;
        for (std::size_t number = first; number < sector_count_; ++number) {
            const Sector next = sector(number);
            if (next.state == SectorState::damaged) {
                first_damaged = first_damaged.value_or(number);
            } else if (next.state == SectorState::unwritten) {
                first_unwritten = first_unwritten.value_or(number);
            } else if (next.header.first_of_write == first) {
                has_tail = true;
                write_end = std::min(first + next.header.sectors_in_write, sector_count_);
            } else {
                has_later_write = true;
            }
        }

        // An unwritten sector shows that no write here was finished, so a bad sector beside it held
        // nothing that anyone was promised.
        const bool was_finished =
            has_later_write || first_unwritten.value_or(write_end) >= write_end;
        if (was_finished && first_damaged.value_or(write_end) < write_end) {
            return damage(position_of(*first_damaged), "a sector fails its checksum");
        }
        if (has_later_write) {
            return damage(position_of(first), "a write is incomplete, though later ones were made");
        }
        if (has_tail && found_.tail.size != 0) {
            return damage(found_.end.position, "a write is incomplete, though a later one began");
        }
        if (has_tail) {
            found_.tail = {segment_, first * sector_size, (write_end - first) * sector_size};
        }
        return has_tail;
    }

    Disk& disk_;
    EntryVisitor visit_;
    BlockBuffer bytes_;
    BlockBuffer next_bytes_;
    /// Of the next segment, into `next_bytes_`. It may be empty.
    Disk::Reading next_reading_;
    std::size_t sector_count_;
    SegmentNumber segment_ = 0;
    Bytes payload_;
    ScannedLog found_;
};

}  // namespace

Result<ScannedLog> scan_log(Disk& disk, const Manifest& manifest,
                            const absl::btree_set<SegmentNumber>& segments, EntryVisitor visit) {
    Scanner scanner{disk, manifest, visit};
    Result<bool> in_use = scanner.scan_segment(manifest.start).map([](bool) { return true; });
    // A gap in the numbers shows as a file that cannot be opened.
    for (SegmentNumber segment = manifest.start.segment + 1;
         in_use && segment <= *segments.rbegin(); ++segment) {
        in_use = *in_use ? scanner.scan_segment({segment, 0})
                         : scanner.expect_unused(segment).map([] { return false; });
    }
    if (!in_use) {
        return failure_of(in_use);
    }
    if (scanner.found().end.position < manifest.end) {
        return fail(describe_damage(disk, scanner.found().end.position,
                                    "the log stops before the end of its checkpoint"));
    }
    return scanner.found();
}

}  // namespace quoin::store
