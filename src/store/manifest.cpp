#include "store/manifest.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/files.hpp"
#include "store/sector.hpp"
#include "store/settings.hpp"
#include "store/twin_file.hpp"

namespace quoin::store {
namespace {

constexpr std::string_view signature = "QUOINLOG";

struct Copy {
    std::uint8_t version = 0;
    Manifest manifest;
};

std::optional<Copy> decode_copy(const std::optional<Bytes>& fields) {
    Decoder decoder{fields ? ByteView{*fields} : ByteView{}};
    if (text_of(decoder.raw(signature.size())) != signature) {
        return std::nullopt;
    }
    Copy copy;
    decoder(copy.version);
    Manifest::transfer(decoder, copy.manifest);
    return copy;
}

}  // namespace

bool Manifest::is_plausible() const {
    return Settings::is_valid_segment_size(segment_bytes) && start.segment > 0 &&
           start.offset <= payload_capacity(segment_bytes) &&
           start.offset % payload_capacity(block_size) == 0;
}

DiskResult<void> write_manifest(File& file, const Manifest& manifest) {
    Bytes fields;
    Encoder encoder{fields};
    encoder.raw(bytes_of(signature));
    encoder.put(format_version);
    Manifest::transfer(encoder, manifest);
    return write_twins(file, fields);
}

DiskResult<void> create_manifest(Disk& disk, const Manifest& manifest) {
    return disk.open(unfinished_file, Access::create).and_then([&](std::unique_ptr<File> file) {
        return write_manifest(*file, manifest).and_then([&] {
            return finish_file(disk, *file, manifest_file);
        });
    });
}

Result<StoredManifest> read_manifest(Disk& disk, Diagnostics& diagnostics) {
    const Result<Twins> twins = as_result(read_twins(disk, manifest_file));
    if (!twins) {
        return failure_of(twins);
    }
    std::vector<Manifest> copies;
    for (std::size_t index = 0; index < twins->size(); ++index) {
        const std::size_t offset = index * block_size;
        const std::optional<Copy> copy = decode_copy(twins->at(index));
        if (!copy) {
            diagnostics.warning(describe_damage(disk, manifest_file, offset,
                                                "one of its two copies fails its checksum"));
        } else if (!is_readable_version(copy->version)) {
            return fail(
                fmt::format("{} has format version {}, and this release reads 1 to {}: use the "
                            "release that wrote it, or a later one",
                            disk.path_of(manifest_file), copy->version, format_version));
        } else if (!copy->manifest.is_plausible()) {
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
        .copies_differ = copies.size() < twins->size() || copies.front() != copies.back(),
    };
}

bool has_later_manifest(Disk& disk) {
    return std::ranges::any_of(read_twins(disk, manifest_file).value_or(Twins{}),
                               [](const std::optional<Bytes>& fields) {
                                   const std::optional<Copy> copy = decode_copy(fields);
                                   return copy && !is_readable_version(copy->version);
                               });
}

}  // namespace quoin::store
