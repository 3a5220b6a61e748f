// Reads message content back from the log, checking all of it. It blocks, and belongs to one job.
#pragma once

#include <memory>
#include <span>

#include "base/result.hpp"
#include "store/disk.hpp"
#include "store/message.hpp"
#include "store/records.hpp"

namespace quoin::store {

/// Damage is refused with `object_damaged`, and a failure to read with `resource_problem`.
class PieceReader {
public:
    explicit PieceReader(Disk& disk) : disk_(disk) {}

    /// The piece's views last until the next call.
    Outcome<Piece> read_piece(Serial serial, std::uint32_t number, Extent extent);

    Outcome<Content> read_content(Serial serial, std::uint32_t body_size,
                                  std::span<const Extent> pieces);

    /// The bytes of any entry, and perhaps some that follow it. Only its sectors are checked.
    Outcome<ByteView> gather(Extent extent);

private:
    Outcome<void> read_sectors(Extent extent);
    [[nodiscard]] tl::unexpected<Refusal> damage(Position position, std::string_view what) const;

    Disk& disk_;
    std::unique_ptr<File> file_;
    SegmentNumber segment_ = 0;
    Bytes sectors_;
    Bytes payload_;
};

}  // namespace quoin::store
