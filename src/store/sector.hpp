// How the log lies on the disk. Every 512-byte sector describes and checks itself:
//
//   0         4        8       10           12            14    16                512
//   | checksum | segment | number | first of the | sectors in | used | payload ...      |
//   |          |         |        | write        | the write  |      |                  |
//
// A disk writes a sector whole or not at all. So a write that a crash interrupted leaves each of
// its sectors either new or as it was before, and both have a good checksum, while damage leaves a
// bad one. That tells an unfinished tail, which may be cut off, from damage to the very last
// commit, which must be reported. It also means that a segment can be reused without being erased.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/bytes.hpp"
#include "store/disk.hpp"
#include "store/position.hpp"

namespace quoin::store {

inline constexpr std::size_t sector_size = 512;
inline constexpr std::size_t sectors_per_block = block_size / sector_size;

struct SectorHeader {
    std::uint32_t checksum;
    SegmentNumber segment;
    std::uint16_t number;
    std::uint16_t first_of_write;
    std::uint16_t sectors_in_write;
    std::uint16_t used;
};

inline constexpr std::size_t sector_payload = sector_size - sizeof(SectorHeader);

/// The payload that fits in `bytes` of a file.
constexpr std::size_t payload_capacity(std::size_t bytes) {
    return bytes / sector_size * sector_payload;
}

/// The offset in its file of the sector that holds `position`.
constexpr std::uint64_t file_offset(Position position) {
    return position.offset / sector_payload * sector_size;
}

enum class SectorState : std::uint8_t {
    /// Written in this place, in this life of the segment.
    current,
    /// Blank, or left from an earlier life.
    unwritten,
    damaged,
};

struct Sector {
    SectorState state;
    // These mean something only if it is current.
    SectorHeader header;
    ByteView payload;
};

/// Examines `bytes`, which were read from sector `number` of `segment`.
Sector inspect_sector(ByteView bytes, SegmentNumber segment, std::size_t number);

/// Memory that is aligned for Access::synced_blocks. It starts with no particular content.
class BlockBuffer {
public:
    explicit BlockBuffer(std::size_t size);

    static BlockBuffer zeroed(std::size_t size);

    [[nodiscard]] MutableByteView bytes() const { return {memory_.get(), size_}; }

private:
    struct Free {
        void operator()(std::byte* memory) const;
    };

    std::unique_ptr<std::byte, Free> memory_;
    std::size_t size_;
};

/// Lays the payload of one write out in sectors. A write is whole blocks and starts on a new one,
/// so that it never touches a block that holds an earlier commit.
class SectorWriter {
public:
    /// The write starts at `start`, and takes at most `limit` bytes of the file.
    SectorWriter(BlockBuffer buffer, Position start, std::size_t limit);

    [[nodiscard]] Position start() const { return start_; }
    /// Where the next byte goes.
    [[nodiscard]] Position end() const;
    /// Where the next write may start.
    [[nodiscard]] Position padded_end() const;
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t room() const { return capacity_ - size_; }

    void append(ByteView payload);

    /// Fills in the headers and the padding, and gives the bytes to write.
    ByteView seal();

    BlockBuffer release() && { return std::move(buffer_); }

private:
    [[nodiscard]] std::size_t sector_count() const;

    BlockBuffer buffer_;
    Position start_;
    std::size_t capacity_;
    std::size_t size_ = 0;
};

}  // namespace quoin::store
