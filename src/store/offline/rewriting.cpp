#include "store/offline/rewriting.hpp"

#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "store/files.hpp"
#include "store/log.hpp"
#include "store/manifest.hpp"
#include "store/offline/disk_view.hpp"
#include "store/piece_reader.hpp"
#include "store/records.hpp"
#include "store/sector.hpp"
#include "store/settings.hpp"

namespace quoin::store {
namespace {

/// Writes a log from its start, as Log would, but syncs only once for each segment. Its entries are
/// all housekeeping, and so have no index of their own. After a failure it writes nothing more.
class LogWriter {
public:
    LogWriter(Disk& disk, const Settings& settings) : disk_(disk), settings_(settings) {}

    Extent append(EntryKind kind, RecordParts record) {
        const std::size_t size = entry_size(record);
        if (write_ && (write_->room() < size || write_->size() >= settings_.write_bytes())) {
            end_write();
        }
        if (!write_) {
            begin_write(size);
        }
        const Extent extent{write_->end(), static_cast<std::uint32_t>(size)};
        if (write_->room() < size) {
            result_ = tl::unexpected{DiskError{"an entry is larger than a segment"}};
            return extent;
        }
        write_->append(entry_header(kind, {}, record));
        for (const ByteView part : record) {
            write_->append(part);
        }
        return extent;
    }

    /// Gives the position at which the next write may start.
    Position end_write() {
        if (write_) {
            const Position start = write_->start();
            result_ = result_.and_then([&] { return turn_to(start.segment); }).and_then([&] {
                return file_->write(file_offset(start), write_->seal());
            });
            end_ = write_->padded_end();
            buffer_ = std::move(*write_).release();
            write_.reset();
        }
        return end_;
    }

    [[nodiscard]] bool has_failed() const { return !result_; }

    DiskResult<void> finish() {
        end_write();
        return result_.and_then([this] { return close_segment(); }).and_then([this] {
            return disk_.sync_folder();
        });
    }

private:
    void begin_write(std::size_t entry_bytes) {
        const bool fits = end_.offset + write_link_size + entry_bytes <=
                          payload_capacity(settings_.segment_bytes);
        const Position start = fits ? end_ : Position{end_.segment + 1, 0};
        write_.emplace(std::move(buffer_), start, settings_.segment_bytes - file_offset(start));
        write_->append(std::bit_cast<std::array<std::byte, write_link_size>>(end_));
    }

    DiskResult<void> turn_to(SegmentNumber segment) {
        if (std::exchange(file_segment_, segment) == segment) {
            return {};
        }
        return close_segment()
            .and_then([&] { return disk_.open(segment_file(segment), Access::create); })
            .and_then([this](std::unique_ptr<File> file) {
                file_ = std::move(file);
                return file_->allocate(settings_.segment_bytes);
            });
    }

    DiskResult<void> close_segment() {
        const std::unique_ptr<File> file = std::move(file_);
        return file ? file->sync() : DiskResult<void>{};
    }

    Disk& disk_;
    Settings settings_;
    BlockBuffer buffer_{settings_.segment_bytes};
    std::optional<SectorWriter> write_;
    Position end_{.segment = 1, .offset = 0};
    std::unique_ptr<File> file_;
    SegmentNumber file_segment_ = 0;
    DiskResult<void> result_;
};

Result<void> move_pieces(Catalog& catalog, Disk& from, LogWriter& log,
                         absl::FunctionRef<void(SegmentNumber)> finished_with) {
    PieceReader reader{from};
    SegmentUsage unread = catalog.usage();
    Bytes heading;
    for (const auto& [serial, message] : catalog.messages()) {
        const std::uint32_t count = catalog.piece_count(*message);
        for (std::uint32_t number = 0; number < count && !log.has_failed(); ++number) {
            const Extent old = catalog.piece(*message, number);
            const Outcome<Piece> piece = reader.read_piece(serial, number, old);
            if (!piece) {
                return fail(piece.error().explanation);
            }
            heading.clear();
            Encoder encoder{heading};
            encode_piece_heading(encoder, *piece);
            catalog.move_piece(*message, number,
                               log.append(EntryKind::moved_piece, {heading, piece->body}));
            unread.subtract(old);
            if (!unread.live_bytes().contains(old.start.segment)) {
                finished_with(old.start.segment);
            }
        }
    }
    return {};
}

Manifest write_checkpoint(const Catalog& catalog, const Settings& settings, LogWriter& log) {
    CheckpointProgress progress{.start = log.end_write(), .next_serial = catalog.next_serial()};
    Bytes slice;
    Encoder items{slice};
    const auto write_slice = [&] {
        Bytes heading;
        Encoder encoder{heading};
        encode_progress(encoder, progress);
        const Extent extent = log.append(EntryKind::snapshot, {heading, slice});
        log.end_write();
        slice.clear();
        return Position{extent.start.segment, extent.start.offset + extent.length};
    };
    for (const auto& [key, value] : catalog.definitions()) {
        if (slice.size() >= settings.piece_bytes()) {
            progress.next_definition = key;
            write_slice();
        }
        Catalog::snapshot_definition(items, key, value);
    }
    progress.next_definition.reset();
    for (const auto& [serial, message] : catalog.messages()) {
        if (slice.size() >= settings.piece_bytes()) {
            progress.next_message = serial;
            write_slice();
        }
        catalog.snapshot_message(items, *message);
    }
    progress.next_message = progress.next_serial;
    return {.segment_bytes = settings.segment_bytes,
            .generation = 1,
            .start = progress.start,
            .end = write_slice(),
            .next_serial = progress.next_serial};
}

}  // namespace

Result<void> rewrite_store(Holdings holdings, Disk& from, Disk& to,
                           absl::FunctionRef<void(SegmentNumber)> finished_with) {
    const Settings settings{.segment_bytes = holdings.segment_bytes};
    LogWriter log{to, settings};
    return move_pieces(holdings.catalog, from, log, finished_with).and_then([&] {
        const Manifest manifest = write_checkpoint(holdings.catalog, settings, log);
        return as_result(log.finish().and_then([&] { return create_manifest(to, manifest); }));
    });
}

}  // namespace quoin::store
