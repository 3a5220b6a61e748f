#include "store/records.hpp"

namespace quoin::store {
namespace {

// The bits of an identity's flags.
constexpr unsigned has_grouping = 1;
constexpr unsigned reports_delivery = 2;
constexpr unsigned reports_expiry = 4;
constexpr unsigned is_segment_report = 8;
constexpr unsigned has_regular_correlation = 16;

std::uint8_t flags_of(const Summary& summary) {
    return static_cast<std::uint8_t>(
        (summary.grouping ? has_grouping : 0) | (summary.reports_delivery ? reports_delivery : 0) |
        (summary.reports_expiry ? reports_expiry : 0) |
        (summary.place().report ? is_segment_report : 0) |
        (summary.has_regular_correlation ? has_regular_correlation : 0));
}

}  // namespace

void encode_identity(Encoder& encoder, const Message& message) {
    const Summary& summary = message.summary;
    const std::int64_t expiry = summary.expires_at.time_since_epoch().count();
    encoder(message.serial, summary.queue, summary.priority, expiry, summary.message_id,
            summary.correlation_id, message.body_size, flags_of(summary));
    if (const Grouping* place = summary.grouping.get()) {
        encoder(place->id, place->sequence_number, place->offset, place->flags);
        if (place->report) {
            encoder(place->report->feedback, place->report->original_length);
        }
    }
}

Message decode_identity(Decoder& decoder) {
    Message message;
    Summary& summary = message.summary;
    std::int64_t expiry = 0;
    decoder(message.serial, summary.queue, summary.priority, expiry, summary.message_id,
            summary.correlation_id, message.body_size);
    const unsigned flags = decoder.read<std::uint8_t>();
    summary.reports_delivery = (flags & reports_delivery) != 0;
    summary.reports_expiry = (flags & reports_expiry) != 0;
    summary.has_regular_correlation = (flags & has_regular_correlation) != 0;
    if ((flags & has_grouping) != 0) {
        Grouping place;
        decoder(place.id, place.sequence_number, place.offset, place.flags);
        if ((flags & is_segment_report) != 0) {
            SegmentReport& report = place.report.emplace();
            decoder(report.feedback, report.original_length);
        }
        summary.grouping = std::make_unique<Grouping>(place);
    }
    summary.expires_at = WallTime{WallTime::duration{expiry}};
    return message;
}

void encode_piece_heading(Encoder& encoder, const Piece& piece) {
    encoder(piece.serial, piece.number, piece.header);
}

Piece decode_piece(Decoder& decoder) {
    Piece piece;
    decoder(piece.serial, piece.number, piece.header);
    piece.body = decoder.raw(decoder.rest().size());
    return piece;
}

Result<Piece> piece_in(const Entry& entry) {
    Decoder decoder{entry.record};
    if (entry.kind == EntryKind::stage) {
        decode_identity(decoder);
    } else if (entry.kind != EntryKind::piece && entry.kind != EntryKind::moved_piece) {
        decoder.reject();
    }
    const Piece piece = decode_piece(decoder);
    if (!decoder.ok()) {
        return fail("an entry that should hold part of a message does not");
    }
    return piece;
}

void encode_progress(Encoder& encoder, const CheckpointProgress& progress) {
    encoder(progress.start.segment, progress.start.offset, progress.last_entry.index,
            progress.last_entry.term, progress.next_serial, progress.next_message,
            static_cast<std::uint8_t>(progress.next_definition.has_value()),
            std::string_view{progress.next_definition.value_or("")});
}

CheckpointProgress decode_progress(Decoder& decoder) {
    CheckpointProgress progress;
    std::uint8_t has_key = 0;
    std::string_view key;
    decoder(progress.start.segment, progress.start.offset, progress.last_entry.index,
            progress.last_entry.term, progress.next_serial, progress.next_message, has_key, key);
    progress.next_definition = has_key != 0 ? std::optional{std::string{key}} : std::nullopt;
    return progress;
}

}  // namespace quoin::store
