#include "store/offline/lost_manifest.hpp"

#include <array>
#include <optional>

#include "store/files.hpp"
#include "store/log.hpp"
#include "store/records.hpp"
#include "store/settings.hpp"

namespace quoin::store {
namespace {

constexpr Position beyond_the_log{UINT32_MAX, 0};

class CheckpointFinder final : public LogVisitor {
public:
    explicit CheckpointFinder(std::uint32_t segment_bytes) : segment_bytes_(segment_bytes) {}

    void on_entry(const Entry& entry, Extent extent) override {
        if (entry.kind != EntryKind::snapshot) {
            // Unless a restore wrote the log: then only a checkpoint explains its first pieces.
            if (!is_housekeeping(entry.kind) && extent.start == Position{1, write_link_size}) {
                complete = Manifest{.segment_bytes = segment_bytes_};
            }
            return;
        }
        Decoder decoder{entry.record};
        const CheckpointProgress progress = decode_progress(decoder);
        if (!decoder.ok() || progress.start.segment == 0 || progress.start > extent.start) {
            return;
        }
        newest = {.segment_bytes = segment_bytes_,
                  .start = progress.start,
                  .end = beyond_the_log,
                  .last_entry = progress.last_entry,
                  .next_serial = progress.next_serial};
        if (!progress.next_definition && progress.next_message == progress.next_serial) {
            newest->end = {extent.start.segment, extent.start.offset + extent.length};
            complete = newest;
        }
    }

    void on_broken_entry(const BrokenEntry& entry, Extent extent) override {
        on_entry(entry.head, extent);
    }

    std::optional<Manifest> newest;
    /// The start of the log counts as one.
    std::optional<Manifest> complete;

private:
    std::uint32_t segment_bytes_;
};

bool has_all_from(const Segments& segments, SegmentNumber first) {
    return segments.contains(first) &&
           std::distance(segments.find(first), segments.end()) == *segments.rbegin() - first + 1;
}

}  // namespace

std::uint32_t deduce_segment_size(Disk& disk, const Segments& segments) {
    std::size_t size = block_size;
    while (!Settings::is_valid_segment_size(size)) {
        size += block_size;
    }
    std::array<std::byte, 1> probe{};
    for (const SegmentNumber segment : segments) {
        const auto file = disk.open(segment_file(segment), Access::read);
        while (file && Settings::is_valid_segment_size(size + block_size) &&
               (*file)->read(size, probe)) {
            size += block_size;
        }
    }
    return static_cast<std::uint32_t>(size);
}

Manifest deduce_manifest(const LogFiles& files) {
    CheckpointFinder finder{files.segment_bytes};
    walk_log(files, files.first_position(), finder);
    if (finder.complete && has_all_from(files.segments, finder.complete->start.segment)) {
        return *finder.complete;
    }
    return finder.newest.value_or(Manifest{.segment_bytes = files.segment_bytes,
                                           .start = files.first_position(),
                                           .end = beyond_the_log});
}

}  // namespace quoin::store
