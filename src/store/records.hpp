// What the log's entries say. docs/storage-format.md has the layouts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/codec.hpp"
#include "store/entry.hpp"
#include "store/message.hpp"

namespace quoin::store {

/// The part of a message that never changes. It opens a stage entry, before the first piece.
void encode_identity(Encoder& encoder, const Message& message);
Message decode_identity(Decoder& decoder);

/// Part of a message's content.
struct Piece {
    Serial serial{};
    /// Counts from 0.
    std::uint32_t number = 0;
    /// Empty in all but the first.
    ByteView header;
    ByteView body;
};

/// Encodes all but the body, which is the rest of the entry.
void encode_piece_heading(Encoder& encoder, const Piece& piece);
Piece decode_piece(Decoder& decoder);

/// The piece in a stage, piece or moved piece entry.
Result<Piece> piece_in(const Entry& entry);

/// The first byte of a commit entry. The rest is a run of effects, cut at any byte.
struct CommitPart {
    static constexpr std::uint8_t first = 1;
    static constexpr std::uint8_t last = 2;
};

/// The first byte of an effect. Its fields follow.
enum class Effect : std::uint8_t {
    /// serial
    enqueue = 1,
    /// serial
    remove = 2,
    /// serial, count
    set_delivery_count = 3,
    /// key, value
    define = 4,
    /// key
    undefine = 5,
    /// serial, holder
    hold = 6,
    /// serial
    release = 7,
};

/// Opens a snapshot entry: which checkpoint it is part of, and how far that has got with it. After
/// a crash the checkpoint goes on from there, since a full disk may have no room to start again.
struct CheckpointProgress {
    // As in the manifest.
    Position start;
    EntryNumber last_entry;
    Serial next_serial{};

    /// Where the next slice starts. No key means that the definitions are done.
    std::optional<std::string> next_definition = "";
    Serial next_message{};
};

void encode_progress(Encoder& encoder, const CheckpointProgress& progress);
CheckpointProgress decode_progress(Decoder& decoder);

/// The first byte of an item in a snapshot entry.
enum class SnapshotItem : std::uint8_t {
    /// key, value
    definition = 1,
    /// identity, state, any holder, delivery count, count of pieces, and the extent of each
    message = 2,
};

}  // namespace quoin::store
