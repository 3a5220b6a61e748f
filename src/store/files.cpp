#include "store/files.hpp"

#include <charconv>

#include <fmt/core.h>

#include "store/sector.hpp"

namespace quoin::store {

std::string segment_file(SegmentNumber segment) {
    return fmt::format("{:010}.log", segment);
}

std::optional<SegmentNumber> segment_of_file(std::string_view name) {
    SegmentNumber segment = 0;
    std::from_chars(name.data(), name.data() + name.size(), segment);
    return segment != 0 && segment_file(segment) == name ? std::optional{segment} : std::nullopt;
}

Segments segments_among(const std::vector<std::string>& names) {
    Segments segments;
    for (const std::string& name : names) {
        if (const auto segment = segment_of_file(name)) {
            segments.insert(*segment);
        }
    }
    return segments;
}

std::string describe_damage(const Disk& disk, std::string_view file, std::uint64_t offset,
                            std::string_view what) {
    return fmt::format("{} is damaged at offset {}: {}", disk.path_of(file), offset, what);
}

std::string describe_damage(const Disk& disk, Position position, std::string_view what) {
    return describe_damage(disk, segment_file(position.segment), file_offset(position), what);
}

DiskResult<void> finish_file(Disk& disk, File& unfinished, std::string_view name) {
    return unfinished.sync()
        .and_then([&] { return disk.rename(unfinished_file, name); })
        .and_then([&] { return disk.sync_folder(); });
}

}  // namespace quoin::store
