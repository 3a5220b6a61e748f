#include "store/offline/log_walker.hpp"

#include <algorithm>
#include <map>

#include "base/codec.hpp"
#include "store/checksum.hpp"
#include "store/files.hpp"
#include "store/log.hpp"

namespace quoin::store {
namespace {

class Walker {
public:
    Walker(const LogFiles& files, Position start, LogVisitor& visitor)
        : files_(files), visitor_(visitor), end_(start) {}

    void walk() {
        const Position start = end_;
        SegmentNumber expected = start.segment;
        for (auto next = files_.segments.lower_bound(expected); next != files_.segments.end();
             ++next) {
            if (*next != expected) {
                suspect_gap();
            }
            segment_ = *next;
            walk_segment(segment_ == start.segment ? start.offset / sector_payload : 0);
            expected = segment_ + 1;
        }
        if (segment_ == 0) {
            suspect_gap();
        }
    }

private:
    void walk_segment(std::size_t sector) {
        const SegmentImage image{files_.disk, segment_, files_.segment_bytes};
        for (const Flaw& flaw : image.flaws()) {
            visitor_.on_flaw(flaw);
            last_bad_sectors_[segment_] = flaw.offset + flaw.size;
        }
        while (const std::optional<WriteRemains> write = image.write_from(sector)) {
            has_seen_spare_ = false;
            follow_link(*write, write->first_sector != sector);
            for (std::size_t offset = write_link_size; offset < write->payload.size();) {
                offset += visit_entry(*write, offset);
            }
            sector = write->end_sector;
            end_ = position_of(sector);
        }
        if (image.may_hide_write_at(sector)) {
            suspect_gap();
        } else if (sector == 0) {
            has_seen_spare_ = true;
        }
    }

    /// Nothing is lost beyond a segment that the log has never reached.
    void suspect_gap() {
        if (!has_seen_spare_) {
            visitor_.on_gap();
        }
    }

    void follow_link(const WriteRemains& write, bool has_skipped) {
        Position previous;
        Decoder{write.payload}(previous.segment, previous.offset);
        if (!has_skipped && previous == end_) {
            return;
        }
        visitor_.on_gap();
        // Any other cause shows as bad sectors or a missing file.
        if (write.is_sound.front() && previous.segment == end_.segment && previous > end_ &&
            previous.segment != segment_ && last_bad_sectors_[end_.segment] <= file_offset(end_)) {
            report(end_, previous.offset - end_.offset,
                   "a write is missing, though later ones were made");
        }
    }

    /// Gives the distance to the next entry.
    std::size_t visit_entry(const WriteRemains& write, std::size_t offset) {
        const ByteView rest = ByteView{write.payload}.subspan(offset);
        const Position start = position_of(write.first_sector, offset);
        const Result<Entry> whole = decode_entry(rest);
        if (whole) {
            if (!files_.withdrawals.cover(start)) {
                visitor_.on_entry(*whole, {start, static_cast<std::uint32_t>(whole->size())});
            }
            return whole->size();
        }

        Entry head{};
        std::uint32_t sum = 0;
        std::uint32_t length = 0;
        std::uint8_t version = 0;
        Decoder{rest}(sum, length, head.number.index, head.number.term, version, head.kind);
        const bool fits = length >= entry_header_size && length <= rest.size();
        const std::size_t sound = write.sound_from(offset);
        if (fits && has_valid_checksum(rest.first(length))) {
            visitor_.on_later_format(files_.disk.path_of(segment_file(segment_)) + ": " +
                                     whole.error().message);
        } else if (sound >= (fits ? length : std::min(rest.size(), entry_header_size))) {
            report(start, fits ? length : rest.size(), whole.error().message);
        } else if (fits && sound >= entry_header_size) {
            head.record = rest.first(sound).subspan(entry_header_size);
            if (!files_.withdrawals.cover(start)) {
                visitor_.on_broken_entry(
                    {head, rest.first(length).last(write.sound_before(offset + length))},
                    {start, length});
            }
            return length;
        }
        visitor_.on_gap();
        return fits && decode_entry(rest.subspan(length)) ? length : rest.size();
    }

    void report(Position start, std::size_t length, std::string_view what) {
        visitor_.on_flaw({.description = describe_damage(files_.disk, start, what),
                          .segment = start.segment,
                          .offset = file_offset(start),
                          .size = (length + sector_payload - 1) / sector_payload * sector_size});
    }

    [[nodiscard]] Position position_of(std::size_t sector, std::size_t offset = 0) const {
        return {segment_, static_cast<std::uint32_t>((sector * sector_payload) + offset)};
    }

    const LogFiles& files_;
    LogVisitor& visitor_;
    /// Of the last write.
    Position end_;
    SegmentNumber segment_ = 0;
    /// Where in each file its last run of bad sectors ends.
    std::map<SegmentNumber, std::uint64_t> last_bad_sectors_;
    bool has_seen_spare_ = false;
};

}  // namespace

void walk_log(const LogFiles& files, Position start, LogVisitor& visitor) {
    Walker{files, start, visitor}.walk();
}

}  // namespace quoin::store
