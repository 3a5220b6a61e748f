#include "store/replay.hpp"

#include "store/records.hpp"

namespace quoin::store {

Result<void> Replay::apply(const Entry& entry, Extent extent) {
    const bool in_checkpoint = extent.start < checkpoint_end_;
    const Unknown unknown = in_checkpoint ? Unknown::is_expected : Unknown::is_an_error;
    switch (entry.kind) {
        case EntryKind::stage:
            return apply_stage(entry.record, extent);
        case EntryKind::piece:
        case EntryKind::moved_piece:
            return apply_piece(entry, extent, unknown);
        case EntryKind::commit:
            return apply_commit(entry.record, unknown);
        case EntryKind::snapshot:
            return apply_snapshot(entry.record, extent, in_checkpoint);
        case EntryKind::withdrawal:
            return fail("a withdrawal is malformed");
    }
    return fail("an entry is of a kind that this release does not know");
}

Result<void> Replay::apply_stage(ByteView record, Extent extent) {
    Decoder decoder{record};
    Message message = decode_identity(decoder);
    if (!decoder.ok() || message.serial < catalog_.next_serial() ||
        message.serial == Serial{UINT64_MAX}) {
        return fail("a message is malformed, or out of order");
    }
    message.first_piece = extent;
    catalog_.add(std::move(message));
    return {};
}

Result<void> Replay::apply_piece(const Entry& entry, Extent extent, Unknown unknown) {
    return piece_in(entry).and_then([&](const Piece& piece) -> Result<void> {
        Message* message = catalog_.find(piece.serial);
        if (message == nullptr && unknown == Unknown::is_expected) {
            return {};
        }
        const std::uint32_t count = message == nullptr ? 0 : catalog_.piece_count(*message);
        if (entry.kind == EntryKind::piece && message != nullptr && piece.number == count) {
            catalog_.add_piece(*message, extent);
        } else if (entry.kind == EntryKind::moved_piece && piece.number < count) {
            catalog_.move_piece(*message, piece.number, extent);
        } else {
            return fail("a piece belongs to no message");
        }
        return {};
    });
}

Result<void> Replay::apply_snapshot(ByteView record, Extent extent, bool in_checkpoint) {
    Decoder decoder{record};
    const CheckpointProgress progress = decode_progress(decoder);
    if (!decoder.ok() || progress.start > extent.start || progress.start.segment == 0) {
        return fail("a checkpoint is malformed");
    }
    if (in_checkpoint) {
        return catalog_.restore(decoder.rest());
    }
    // A later checkpoint, which a crash kept from the manifest, has nothing new to say.
    unfinished_checkpoint_ = progress;
    catalog_.skip_serials_before(progress.next_serial);
    return {};
}

Result<void> Replay::apply_commit(ByteView record, Unknown unknown) {
    Decoder decoder{record};
    const auto part = decoder.read<std::uint8_t>();
    if ((part & CommitPart::first) != 0) {
        // What is here is the start of a commit that a crash cut short.
        effects_.clear();
    }
    Encoder{effects_}.raw(decoder.rest());
    if ((part & CommitPart::last) == 0) {
        return {};
    }
    return catalog_.apply(effects_, unknown).map([this] { effects_.clear(); });
}

}  // namespace quoin::store
