#include "store/offline/segment_image.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/files.hpp"

namespace quoin::store {

std::size_t WriteRemains::sound_from(std::size_t begin) const {
    std::size_t sector = begin / sector_payload;
    while (sector < is_sound.size() && is_sound[sector]) {
        ++sector;
    }
    return std::clamp(sector * sector_payload, begin, payload.size()) - begin;
}

std::size_t WriteRemains::sound_before(std::size_t end) const {
    std::size_t sector = (end + sector_payload - 1) / sector_payload;
    while (sector > 0 && is_sound[sector - 1]) {
        --sector;
    }
    return end - std::min(sector * sector_payload, end);
}

SegmentImage::SegmentImage(Disk& disk, SegmentNumber segment, std::uint32_t size)
    : disk_(disk),
      segment_(segment),
      bytes_(BlockBuffer::zeroed(size)),
      is_unreadable_(size / sector_size) {
    if (const auto file = disk.open(segment_file(segment), Access::read); !file) {
        failure_ = file.error().message;
        is_unreadable_.flip();
    } else if (!(*file)->read(0, bytes_.bytes())) {
        read_sectors(**file);
    }
    sectors_.reserve(is_unreadable_.size());
    for (std::size_t number = 0; number < is_unreadable_.size(); ++number) {
        sectors_.push_back(is_unreadable_[number]
                               ? Sector{.state = SectorState::damaged, .header = {}, .payload = {}}
                               : inspect_sector(bytes_of_sector(number), segment, number));
    }
}

/// One at a time, so that a bad spot on the disk or a short file costs no more than it must.
void SegmentImage::read_sectors(File& file) {
    for (std::size_t number = 0; number < is_unreadable_.size(); ++number) {
        const auto read = file.read(number * sector_size, bytes_of_sector(number));
        is_unreadable_[number] = !read;
        if (!read && failure_.empty()) {
            failure_ = read.error().message;
        }
    }
}

MutableByteView SegmentImage::bytes_of_sector(std::size_t number) const {
    return bytes_.bytes().subspan(number * sector_size, sector_size);
}

std::optional<WriteRemains> SegmentImage::write_from(std::size_t sector) const {
    for (std::size_t number = sector; number < sectors_.size(); ++number) {
        const std::size_t first = sectors_[number].header.first_of_write;
        const std::size_t end = first + sectors_[number].header.sectors_in_write;
        if (sectors_[number].state == SectorState::current && sector <= first && first <= number &&
            number < end && end <= sectors_.size()) {
            return gather(first, end);
        }
    }
    return std::nullopt;
}

WriteRemains SegmentImage::gather(std::size_t first, std::size_t end) const {
    WriteRemains write{.first_sector = first, .end_sector = end};
    for (std::size_t number = first; number < end; ++number) {
        const Sector& sector = sectors_[number];
        const bool belongs = sector.header.segment == segment_ && sector.header.number == number &&
                             sector.header.first_of_write == first;
        write.is_sound.push_back(belongs && sector.state == SectorState::current);
        if (write.is_sound.back()) {
            Encoder{write.payload}.raw(sector.payload);
            if (sector.payload.size() < sector_payload) {
                break;
            }
        } else if (belongs) {
            // The damage may have spared some entries, which have checksums of their own.
            Encoder{write.payload}.raw(bytes_of_sector(number).last(sector_payload));
        } else {
            write.payload.resize(write.payload.size() + sector_payload);
        }
    }
    return write;
}

bool SegmentImage::may_hide_write_at(std::size_t sector) const {
    return sector + sectors_per_block <= sectors_.size() &&
           std::ranges::count(std::span{sectors_}.subspan(sector, sectors_per_block),
                              SectorState::unwritten, &Sector::state) == 0;
}

std::vector<Flaw> SegmentImage::flaws() const {
    std::size_t written = 0;
    for (const Sector& sector : sectors_) {
        if (sector.state == SectorState::current) {
            written = std::size_t{sector.header.first_of_write} + sector.header.sectors_in_write;
        }
    }
    const auto is_flawed = [&](std::size_t number) {
        const SectorState state = sectors_[number].state;
        return state == SectorState::damaged ||
               (state == SectorState::unwritten && number < written);
    };
    const auto are_alike = [&](std::size_t one, std::size_t other) {
        return sectors_[one].state == sectors_[other].state &&
               is_unreadable_[one] == is_unreadable_[other];
    };
    std::vector<Flaw> found;
    for (std::size_t first = 0, end = 1; first < sectors_.size(); first = end++) {
        if (is_flawed(first)) {
            while (end < sectors_.size() && is_flawed(end) && are_alike(first, end)) {
                ++end;
            }
            found.push_back(flaw_of(first, end));
        }
    }
    return found;
}

Flaw SegmentImage::flaw_of(std::size_t first, std::size_t end) const {
    Flaw flaw{.segment = segment_,
              .offset = first * sector_size,
              .size = (end - first) * sector_size,
              .is_blank = sectors_[first].state == SectorState::unwritten};
    const std::string what =
        is_unreadable_[first] ? fmt::format("{} bytes cannot be read ({})", flaw.size, failure_)
        : flaw.is_blank       ? fmt::format("{} bytes have lost their content", flaw.size)
                              : fmt::format("{} bytes fail their checksum", flaw.size);
    flaw.description = describe_damage(disk_, segment_file(segment_), flaw.offset, what);
    return flaw;
}

}  // namespace quoin::store
