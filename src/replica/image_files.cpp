#include "replica/image_files.hpp"

#include <algorithm>

#include <absl/functional/function_ref.h>

#include "store/files.hpp"
#include "store/sector.hpp"

namespace quoin::replica {
namespace {

using store::Access;
using store::as_result;
using store::DiskResult;

constexpr std::string_view incoming_suffix = ".incoming";
constexpr std::uint32_t parts_per_segment = 8;

std::uint32_t part_bytes(const store::Image& image) {
    // A segment is whole blocks, so this is whole sectors.
    return image.manifest.segment_bytes / parts_per_segment;
}

std::string incoming_name(std::string_view name) {
    return std::string{name}.append(incoming_suffix);
}

Result<void> for_each_file(store::Disk& disk,
                           absl::FunctionRef<DiskResult<void>(std::string_view)> act) {
    return as_result(disk.list().and_then([&](const std::vector<std::string>& names) {
        DiskResult<void> result;
        for (const std::string& name : names) {
            result = result.and_then([&] { return act(name); });
        }
        return result.and_then([&] { return disk.sync_folder(); });
    }));
}

Result<void> remove_old(store::Disk& disk) {
    return for_each_file(disk, [&](std::string_view name) {
        const bool is_old = name == store::manifest_file || store::segment_of_file(name);
        return is_old ? disk.remove(name) : DiskResult<void>{};
    });
}

Result<void> rename_new(store::Disk& disk) {
    return for_each_file(disk, [&](std::string_view name) {
        return name.ends_with(incoming_suffix)
                   ? disk.rename(name, name.substr(0, name.size() - incoming_suffix.size()))
                   : DiskResult<void>{};
    });
}

bool has_damaged_sector(ByteView bytes, const PartPlace& place) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += store::sector_size) {
        const store::Sector sector =
            store::inspect_sector(bytes.subspan(offset, store::sector_size), place.segment,
                                  (place.offset + offset) / store::sector_size);
        if (sector.state == store::SectorState::damaged) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::uint32_t part_count(const store::Image& image) {
    const auto whole_segments = static_cast<std::uint32_t>(image.segments.size() - 1);
    return (whole_segments * parts_per_segment) +
           ((image.last_bytes + part_bytes(image) - 1) / part_bytes(image));
}

PartPlace place_of_part(const store::Image& image, std::uint32_t number) {
    const store::SegmentNumber segment = image.segments.at(number / parts_per_segment);
    const std::uint32_t end =
        segment == image.segments.back() ? image.last_bytes : image.manifest.segment_bytes;
    const std::uint32_t offset = number % parts_per_segment * part_bytes(image);
    const std::uint32_t size = std::min(part_bytes(image), end - offset);
    return {segment, offset, size, offset + size == end};
}

/// Segments are reused on this same lane, so the file keeps its name and content throughout.
Result<PartContent> read_part(store::Disk& disk, const PartPlace& place) {
    PartContent content{.bytes = Bytes(place.size)};
    return as_result(
               disk.open(store::segment_file(place.segment), Access::read).and_then([&](auto file) {
                   return file->read(place.offset, content.bytes);
               }))
        .map([&] {
            content.is_damaged = has_damaged_sector(content.bytes, place);
            return std::move(content);
        });
}

Result<void> remove_incoming(store::Disk& disk) {
    return for_each_file(disk, [&](std::string_view name) {
        return name.ends_with(incoming_suffix) ? disk.remove(name) : DiskResult<void>{};
    });
}

Result<void> write_part(store::Disk& disk, const PartPlace& place, std::uint32_t segment_bytes,
                        ByteView bytes) {
    const auto write = [&](std::unique_ptr<store::File> file) {
        return (place.offset == 0 ? file->allocate(segment_bytes) : DiskResult<void>{})
            .and_then([&] { return file->write(place.offset, bytes); })
            .and_then([&] { return place.is_last_of_file ? file->sync() : DiskResult<void>{}; });
    };
    return as_result(disk.open(incoming_name(store::segment_file(place.segment)), Access::create)
                         .and_then(write));
}

Result<void> finish_incoming(store::Disk& disk, const store::Manifest& manifest) {
    const auto write = [&](std::unique_ptr<store::File> file) {
        return store::write_manifest(*file, manifest).and_then([&] { return file->sync(); });
    };
    return as_result(disk.open(incoming_name(store::manifest_file), Access::create)
                         .and_then(write)
                         .and_then([&] { return disk.sync_folder(); }));
}

Result<void> finish_swap(store::Disk& disk, State& state) {
    const auto enter = [&](Swap next) {
        state.swap = next;
        return write_state(disk, state);
    };
    if (state.swap == Swap::removing_old) {
        const Result<void> removed =
            remove_old(disk).and_then([&] { return enter(Swap::renaming_new); });
        if (!removed) {
            return removed;
        }
    }
    return state.swap == Swap::renaming_new
               ? rename_new(disk).and_then([&] { return enter(Swap::none); })
               : remove_incoming(disk);
}

}  // namespace quoin::replica
