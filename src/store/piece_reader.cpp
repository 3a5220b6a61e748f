#include "store/piece_reader.hpp"

#include "store/files.hpp"
#include "store/sector.hpp"

namespace quoin::store {

Outcome<Content> PieceReader::read_content(Serial serial, std::uint32_t body_size,
                                           std::span<const Extent> pieces) {
    SharedBytes header;
    Bytes body;
    body.reserve(body_size);
    for (std::uint32_t number = 0; number < pieces.size(); ++number) {
        const Outcome<Piece> piece = read_piece(serial, number, pieces[number]);
        if (!piece) {
            return failure_of(piece);
        }
        if (number == 0) {
            header = SharedBytes::copy_of(piece->header);
        }
        Encoder{body}.raw(piece->body);
    }
    if (body.size() != body_size) {
        return damage(pieces.front().start, "a message's pieces do not add up to its length");
    }
    return Content{.header = std::move(header), .body = SharedBytes{std::move(body)}};
}

Outcome<Piece> PieceReader::read_piece(Serial serial, std::uint32_t number, Extent extent) {
    return gather(extent).and_then([&](ByteView bytes) -> Outcome<Piece> {
        const Result<Piece> piece = decode_entry(bytes).and_then(piece_in);
        if (!piece) {
            return damage(extent.start, piece.error().message);
        }
        if (piece->serial != serial || piece->number != number) {
            return damage(extent.start, "another message is where this one should be");
        }
        return *piece;
    });
}

Outcome<void> PieceReader::read_sectors(Extent extent) {
    DiskResult<void> result;
    if (segment_ != extent.start.segment) {
        result = disk_.open(segment_file(extent.start.segment), Access::read)
                     .map([&](std::unique_ptr<File> file) {
                         file_ = std::move(file);
                         segment_ = extent.start.segment;
                     });
    }
    const std::size_t span = (extent.start.offset % sector_payload) + extent.length;
    sectors_.resize((span + sector_payload - 1) / sector_payload * sector_size);
    return result.and_then([&] { return file_->read(file_offset(extent.start), sectors_); })
        .map_error([](const DiskError& error) {
            return Refusal{Reason::resource_problem, error.message};
        });
}

Outcome<ByteView> PieceReader::gather(Extent extent) {
    if (auto read = read_sectors(extent); !read) {
        return failure_of(read);
    }
    payload_.clear();
    std::size_t number = extent.start.offset / sector_payload;
    for (ByteView rest = sectors_; !rest.empty(); rest = rest.subspan(sector_size), ++number) {
        const Sector sector = inspect_sector(rest.first(sector_size), segment_, number);
        if (sector.state != SectorState::current) {
            return damage({segment_, static_cast<std::uint32_t>(number * sector_payload)},
                          sector.state == SectorState::damaged ? "a sector fails its checksum"
                                                               : "a sector has lost its content");
        }
        Encoder{payload_}.raw(sector.payload);
    }
    return ByteView{payload_}.subspan(
        std::min(payload_.size(), extent.start.offset % sector_payload));
}

tl::unexpected<Refusal> PieceReader::damage(Position position, std::string_view what) const {
    return refuse(Reason::object_damaged, describe_damage(disk_, position, what));
}

}  // namespace quoin::store
