#include "mover/line.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace quoin::mover {
namespace {

constexpr std::size_t write_size = 128 * 1024;

/// A sender never runs this far ahead. Only a partner that asks, and does not read, can cause it.
constexpr std::size_t backlog_limit = 8 * write_size;

}  // namespace

Line::Line(channel::Transport& transport, Runtime& runtime, Listener& listener, Status& status)
    : transport_(transport),
      runtime_(runtime),
      listener_(listener),
      counts_(status.counts),
      figures_(status.compression) {
    timer_.set(greeting_limit, [this] {
        listener_.on_trouble({amq::timed_out,
                              fmt::format("the two ends had not agreed on terms after {} seconds",
                                          greeting_limit.count()),
                              wire::StatusCode::timed_out});
    });
}

void Line::agree(const wire::InitialData& terms) {
    segment_limit_ = terms.segment_limit;
    is_agreed_ = true;
    transport_.start(terms, runtime_);
    note_compression();
    heartbeat_ = std::chrono::seconds{terms.heartbeat_seconds};
    timer_.cancel();
    if (heartbeat_.count() > 0) {
        heard_ = runtime_.steady_time();
        watch();
    }
}

void Line::receive(ByteView bytes) {
    heard_ = runtime_.steady_time();
    wire::Compression::Buffer expanded;
    while (!bytes.empty() && stage_ == Stage::open && !is_held_ && !is_paused_) {
        const auto segment =
            wire::next_segment(scanner_, bytes, segment_limit_, transport_.compression(), expanded);
        if (!segment) {
            on_malformed(segment.error());
        } else if (transport_.backlog() > backlog_limit) {
            listener_.on_trouble(broken_protocol("it does not read the answers that it asks for"));
        } else if (*segment && (*segment)->header.kind != wire::HeaderKind::plain) {
            listener_.on_trouble(broken_protocol("only a client's socket can be shared"));
        } else if (*segment) {
            ++counts_.segments_received;
            counts_.bytes_received += static_cast<std::int64_t>(
                wire::header_size(wire::HeaderKind::plain) + (*segment)->payload.size());
            listener_.on_segment(**segment);
        }
    }
    note_compression();
    // Most holds end before anything more comes, and so cost no pause.
    if (!bytes.empty() && stage_ == Stage::open) {
        unread_.insert(unread_.end(), bytes.begin(), bytes.end());
        if (!std::exchange(is_paused_, true)) {
            transport_.pause_reading();
        }
    }
}

channel::MobileLink* Line::if_ready_to_move() {
    const bool is_ready =
        is_agreed_ && stage_ == Stage::open && !is_paused_ && !scanner_.is_within_segment();
    return is_ready ? this : nullptr;
}

void Line::on_malformed(const Error& error) {
    if (stage_ == Stage::open) {
        listener_.on_trouble(broken_protocol(error.message));
    }
}

void Line::note_compression() {
    if (const std::optional<wire::CompressionFigures> now = transport_.compression_figures()) {
        figures_ = now->status;
        counts_.bytes_sent -= now->saved_in_sending - noted_.saved_in_sending;
        counts_.bytes_received -= now->saved_in_receiving - noted_.saved_in_receiving;
        noted_ = *now;
    }
}

void Line::release() {
    is_held_ = false;
    if (is_paused_) {
        // This may be within the engine.
        runtime_.soon(lifeline_.guard([this] { resume(); }));
    }
}

void Line::resume() {
    if (is_paused_ && !is_held_ && stage_ != Stage::closed) {
        is_paused_ = false;
        transport_.resume_reading();
        receive(std::exchange(unread_, {}));
    }
}

void Line::add_piece(std::uint8_t flags, std::uint64_t batch, const wire::MessageHeader& start,
                     ByteView headers, ByteView data) {
    fields_.restart(wire::native_order);
    fields_(start);
    fields_.raw(headers);
    last_piece_ = output_.position();
    gather({.type = wire::SegmentType::message, .flags = flags, .batch = batch}, data);
}

std::size_t Line::piece_limit() const {
    return segment_limit_ - wire::header_size(wire::HeaderKind::plain) - wire::MessageHeader::size;
}

void Line::gather(wire::SegmentHeader header, ByteView data) {
    wire::encode_header(output_, header, fields_.position() + data.size());
    output_.raw(fields_.view());
    output_.raw(data);
    ++counts_.segments_sent;
}

bool Line::is_full() const {
    return output_.position() >= write_size;
}

void Line::flush() {
    flush(output_.position());
}

void Line::flush(std::size_t size) {
    if (const ByteView segments = output_.view().first(size); stage_ == Stage::open && size > 0) {
        counts_.bytes_sent += std::ssize(segments);
        spoke_ = runtime_.steady_time();
        transport_.send(std::array{channel::Piece{segments}});
        note_compression();
    }
    output_.restart(wire::native_order);
    last_piece_.reset();
}

void Line::flush_but_for_last_piece() {
    const std::size_t size = last_piece_.value_or(output_.position());
    const ByteView piece = output_.view().subspan(size);
    kept_piece_.assign(piece.begin(), piece.end());
    flush(size);
}

void Line::ask_for_confirmation(std::uint64_t batch) {
    if (kept_piece_.empty()) {
        send(wire::SegmentType::status, wire::flag::whole | wire::flag::confirm, wire::Nothing{},
             batch);
        return;
    }
    auto [header, payload] = wire::decode_segment(kept_piece_).value();
    header.flags |= wire::flag::confirm;
    wire::encode_header(output_, header, payload.size());
    output_.raw(payload);
    kept_piece_.clear();
    flush();
}

/// Each end speaks at least once in an interval, so that even a receiver which is waiting to try a
/// put again is known to be alive.
void Line::watch() {
    const SteadyTime now = runtime_.steady_time();
    const std::chrono::seconds patience = wire::patience_for(heartbeat_);
    if (is_paused_) {
        heard_ = now;
    }
    if (now - heard_ >= patience) {
        listener_.on_trouble(
            {amq::timed_out,
             fmt::format("the partner has been silent for {} seconds, with HBINT({})",
                         patience.count(), heartbeat_.count()),
             wire::StatusCode::timed_out});
        return;
    }
    if (now - spoke_ >= heartbeat_) {
        send(wire::SegmentType::heartbeat, wire::flag::whole, wire::Nothing{});
    }
    timer_.set(std::min(heard_ + patience, spoke_ + heartbeat_), [this] { watch(); });
}

void Line::part() {
    if (stage_ == Stage::open) {
        stage_ = Stage::parting;
        release();
        timer_.set(parting_limit, [this] { hang_up(); });
    }
}

void Line::hang_up() {
    if (std::exchange(stage_, Stage::closed) != Stage::closed) {
        timer_.cancel();
        transport_.close();
    }
}

}  // namespace quoin::mover
