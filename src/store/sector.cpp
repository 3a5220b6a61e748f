#include "store/sector.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "base/invariant.hpp"
#include "store/checksum.hpp"

namespace quoin::store {

static_assert(sizeof(SectorHeader) == 16);

Sector inspect_sector(ByteView bytes, SegmentNumber segment, std::size_t number) {
    Sector sector{.state = SectorState::damaged, .header = {}, .payload = {}};
    std::memcpy(&sector.header, bytes.data(), sizeof sector.header);
    if (!has_valid_checksum(bytes)) {
        if (bytes.front() == std::byte{0} &&
            std::memcmp(bytes.data(), bytes.data() + 1, sector_size - 1) == 0) {
            sector.state = SectorState::unwritten;
        }
    } else if (sector.header.segment < segment) {
        sector.state = SectorState::unwritten;
    } else if (sector.header.segment == segment && sector.header.number == number &&
               sector.header.used <= sector_payload) {
        sector.state = SectorState::current;
        sector.payload = bytes.subspan(sizeof(SectorHeader), sector.header.used);
    }
    return sector;
}

BlockBuffer::BlockBuffer(std::size_t size)
    : memory_(static_cast<std::byte*>(::operator new(size, std::align_val_t{block_size}))),
      size_(size) {}

BlockBuffer BlockBuffer::zeroed(std::size_t size) {
    BlockBuffer buffer{size};
    std::ranges::fill(buffer.bytes(), std::byte{0});
    return buffer;
}

void BlockBuffer::Free::operator()(std::byte* memory) const {
    ::operator delete(memory, std::align_val_t{block_size});
}

SectorWriter::SectorWriter(BlockBuffer buffer, Position start, std::size_t limit)
    : buffer_(std::move(buffer)),
      start_(start),
      capacity_(payload_capacity(std::min(limit, buffer_.bytes().size()))) {}

Position SectorWriter::end() const {
    return {start_.segment, static_cast<std::uint32_t>(start_.offset + size_)};
}

Position SectorWriter::padded_end() const {
    return {start_.segment,
            static_cast<std::uint32_t>(start_.offset + (sector_count() * sector_payload))};
}

std::size_t SectorWriter::sector_count() const {
    constexpr std::size_t block_payload = payload_capacity(block_size);
    return (size_ + block_payload - 1) / block_payload * sectors_per_block;
}

void SectorWriter::append(ByteView payload) {
    invariant(payload.size() <= room(), "a write has room for what is appended");
    while (!payload.empty()) {
        const std::size_t used = size_ % sector_payload;
        const std::size_t count = std::min(payload.size(), sector_payload - used);
        const std::size_t place =
            (size_ / sector_payload * sector_size) + sizeof(SectorHeader) + used;
        std::memcpy(&buffer_.bytes()[place], payload.data(), count);
        payload = payload.subspan(count);
        size_ += count;
    }
}

ByteView SectorWriter::seal() {
    const std::size_t first = start_.offset / sector_payload;
    const std::size_t count = sector_count();
    std::size_t left = size_;
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t used = std::min(left, sector_payload);
        left -= used;
        const SectorHeader header{
            .checksum = 0,
            .segment = start_.segment,
            .number = static_cast<std::uint16_t>(first + index),
            .first_of_write = static_cast<std::uint16_t>(first),
            .sectors_in_write = static_cast<std::uint16_t>(count),
            .used = static_cast<std::uint16_t>(used),
        };
        const MutableByteView sector = buffer_.bytes().subspan(index * sector_size, sector_size);
        std::memcpy(sector.data(), &header, sizeof header);
        std::ranges::fill(sector.subspan(sizeof header + used), std::byte{0});
        seal_with_checksum(sector);
    }
    return buffer_.bytes().first(count * sector_size);
}

}  // namespace quoin::store
