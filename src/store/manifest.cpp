#include "store/manifest.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/checksum.hpp"
#include "store/files.hpp"
#include "store/sector.hpp"
#include "store/settings.hpp"

namespace quoin::store {
namespace {

constexpr std::size_t copy_count = 2;
constexpr std::string_view signature = "QUOINLOG";

void transfer(auto& codec, auto& manifest) {
    codec(manifest.segment_bytes, manifest.generation, manifest.start.segment,
          manifest.start.offset, manifest.end.segment, manifest.end.offset,
          manifest.last_entry.index, manifest.last_entry.term, manifest.next_serial);
}

/// A copy is one sector, which a disk writes whole or not at all, in a block of its own.
BlockBuffer encode_copy(const Manifest& manifest) {
    Bytes fields;
    Encoder encoder{fields};
    encoder.put(std::uint32_t{0});
    encoder.raw(bytes_of(signature));
    encoder.put(format_version);
    transfer(encoder, manifest);

    BlockBuffer block = BlockBuffer::zeroed(block_size);
    copy_bytes(fields, block.bytes());
    seal_with_checksum(block.bytes().first(sector_size));
    return block;
}

struct Copy {
    std::uint8_t version = 0;
    Manifest manifest;
};

std::optional<Copy> decode_copy(ByteView sector) {
    Decoder decoder{sector.subspan(sizeof(std::uint32_t))};
    if (!has_valid_checksum(sector) || text_of(decoder.raw(signature.size())) != signature) {
        return std::nullopt;
    }
    Copy copy;
    decoder(copy.version);
    transfer(decoder, copy.manifest);
    return copy;
}

bool is_plausible(const Manifest& manifest) {
    return Settings::is_valid_segment_size(manifest.segment_bytes) && manifest.start.segment > 0 &&
           manifest.start.offset <= payload_capacity(manifest.segment_bytes) &&
           manifest.start.offset % payload_capacity(block_size) == 0;
}

}  // namespace

DiskResult<void> write_manifest(File& file, const Manifest& manifest) {
    const BlockBuffer block = encode_copy(manifest);
    return file.write(0, block.bytes()).and_then([&] {
        return file.write(block_size, block.bytes());
    });
}

DiskResult<void> create_manifest(Disk& disk, const Manifest& manifest) {
    return disk.open(unfinished_file, Access::create).and_then([&](std::unique_ptr<File> file) {
        return write_manifest(*file, manifest).and_then([&] {
            return finish_file(disk, *file, manifest_file);
        });
    });
}

Result<StoredManifest> read_manifest(Disk& disk, Diagnostics& diagnostics) {
    Bytes bytes(copy_count * block_size);
    // A process that was killed may have left a copy written but not yet durable.
    const auto read =
        disk.open(manifest_file, Access::read).and_then([&](std::unique_ptr<File> file) {
            return file->sync().and_then([&] { return file->read(0, bytes); });
        });
    if (!read) {
        return fail(read.error().message);
    }

    std::vector<Manifest> copies;
    for (std::size_t offset = 0; offset < bytes.size(); offset += block_size) {
        const std::optional<Copy> copy = decode_copy(ByteView{bytes}.subspan(offset, sector_size));
        if (!copy) {
            diagnostics.warning(describe_damage(disk, manifest_file, offset,
                                                "one of its two copies fails its checksum"));
        } else if (!is_readable_version(copy->version)) {
            return fail(
                fmt::format("{} has format version {}, and this release reads 1 to {}: use the "
                            "release that wrote it, or a later one",
                            disk.path_of(manifest_file), copy->version, format_version));
        } else if (!is_plausible(copy->manifest)) {
            return fail(describe_damage(disk, manifest_file, offset, "its values are impossible"));
        } else {
            copies.push_back(copy->manifest);
        }
    }
    if (copies.empty()) {
        return fail(describe_damage(disk, manifest_file, 0, "both copies fail their checksums"));
    }
    return StoredManifest{
        .newest = std::ranges::max(copies, {}, &Manifest::generation),
        .copies_differ = copies.size() < copy_count || copies.front() != copies.back(),
    };
}

bool has_later_manifest(Disk& disk) {
    const auto file = disk.open(manifest_file, Access::read);
    Bytes sector(sector_size);
    for (std::size_t index = 0; file && index < copy_count; ++index) {
        const auto copy =
            (*file)->read(index * block_size, sector) ? decode_copy(sector) : std::nullopt;
        if (copy && !is_readable_version(copy->version)) {
            return true;
        }
    }
    return false;
}

}  // namespace quoin::store
