// As much of one segment as can be read, with a verdict on every sector. It blocks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/disk.hpp"
#include "store/sector.hpp"

namespace quoin::store {

/// A stretch of a file that is not as it was written.
struct Flaw {
    /// Names the file and the offset.
    std::string description;
    /// Zero for the manifest.
    SegmentNumber segment = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    /// Whether its sectors are merely unwritten, as a crash leaves them in the last write.
    bool is_blank = false;
    /// How many of the messages that are lost had content here.
    std::size_t messages = 0;
};

/// What is left of one write.
struct WriteRemains {
    std::size_t first_sector = 0;
    std::size_t end_sector = 0;
    /// Zeros stand for what is gone. If the last sector of it is bad, padding may follow.
    Bytes payload;
    /// For each sector of the payload, whether it passed its checksum.
    std::vector<bool> is_sound;

    /// How many bytes from `begin` on, or back from `end`, lie in sound sectors.
    [[nodiscard]] std::size_t sound_from(std::size_t begin) const;
    [[nodiscard]] std::size_t sound_before(std::size_t end) const;
};

class SegmentImage {
public:
    SegmentImage(Disk& disk, SegmentNumber segment, std::uint32_t size);

    SegmentImage(const SegmentImage&) = delete;
    SegmentImage& operator=(const SegmentImage&) = delete;

    /// The first write that starts at `sector` or later and has a sound sector left.
    [[nodiscard]] std::optional<WriteRemains> write_from(std::size_t sector) const;

    /// Whether a write could have been completed at `sector`, and be past recognition now.
    [[nodiscard]] bool may_hide_write_at(std::size_t sector) const;

    [[nodiscard]] std::vector<Flaw> flaws() const;

private:
    void read_sectors(File& file);
    [[nodiscard]] MutableByteView bytes_of_sector(std::size_t number) const;
    [[nodiscard]] WriteRemains gather(std::size_t first, std::size_t end) const;
    [[nodiscard]] Flaw flaw_of(std::size_t first, std::size_t end) const;

    Disk& disk_;
    SegmentNumber segment_;
    BlockBuffer bytes_;
    /// One that cannot be read counts as damaged.
    std::vector<Sector> sectors_;
    std::vector<bool> is_unreadable_;
    /// Why the first of those cannot.
    std::string failure_;
};

}  // namespace quoin::store
