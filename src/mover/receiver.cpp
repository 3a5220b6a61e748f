#include "mover/receiver.hpp"

#include <fmt/core.h>

#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/switchboard.hpp"
#include "mover/terms.hpp"
#include "trust/peer_name.hpp"

namespace quoin::mover {
namespace {

using wire::SegmentType;
using wire::StatusCode;
namespace flag = wire::flag;

std::int32_t encoding_of(wire::ByteOrder order) {
    return order == wire::ByteOrder::big ? MQENC_INTEGER_NORMAL : MQENC_INTEGER_REVERSED;
}

}  // namespace

void Receiver::start() {
    if (is_clustered(run_.settings().kind)) {
        const std::optional<trust::Handshake>& tls = run_.peer().tls;
        provenance_ = std::make_shared<engine::Provenance>(engine::Provenance{
            .channel = run_.settings().channel,
            .partner = run_.terms().queue_manager,
            .certificate = tls && tls->peer ? trust::to_text(tls->peer->subject) : ""});
    }
}

engine::SavedChannel Receiver::saved() const {
    engine::SavedChannel saved = run_.surroundings().queue_manager.ledger().receiver(
        run_.settings().channel, run_.terms().queue_manager);
    saved.connection_name = run_.status().connection_name;
    return saved;
}

engine::Completion<void> Receiver::then(void (Receiver::*next)()) {
    return [this, next](const Outcome<void>& outcome) {
        if (outcome) {
            (this->*next)();
        } else {
            run_.end(failed_call(amq::cannot_put, "end a batch", outcome.error()));
        }
    };
}

void Receiver::listen() {
    run_.status().activity = Activity::receiving;
    run_.line().release();
}

void Receiver::receive(const wire::Segment& segment) {
    if (segment.header.type == SegmentType::heartbeat) {
        return;
    }
    if (!run_.is_connected()) {
        receive_first(segment);
    } else if (segment.header.type == SegmentType::message) {
        receive_piece(segment);
    } else if (!joiner_.is_within_message()) {
        receive_between_messages(segment);
    } else {
        refuse_out_of_turn(run_, segment);
    }
}

void Receiver::receive_first(const wire::Segment& segment) {
    if (segment.header.type == SegmentType::ping) {
        if (const auto data = read_flow<wire::PingData>(run_, segment, "a ping")) {
            run_.line().send(SegmentType::ping, flag::whole, *data);
        }
        return;
    }
    if (segment.header.type != SegmentType::resynchronise) {
        refuse_out_of_turn(run_, segment);
        return;
    }
    if (!run_.connect(std::move(identity_))) {
        return;
    }
    // Any older instance has now ended, but its last commit may still be on its way to the disk.
    run_.line().hold();
    const engine::BatchMark mark = saved().committed;
    run_.status().committed = run_.status().current = mark;
    sequence_number_ = mark.sequence_number;
    run_.when_current([this, mark] {
        run_.line().send(SegmentType::resynchronise, flag::whole,
                         wire::SequenceNumber{mark.sequence_number}, mark.id);
        run_.note_running();
        listen();
    });
}

void Receiver::receive_between_messages(const wire::Segment& segment) {
    const wire::SegmentHeader& header = segment.header;
    if (header.type == SegmentType::reset && batch_.count == 0) {
        reset(segment);
    } else if (header.type == SegmentType::status && header.has(flag::error)) {
        run_.line().hold();
        run_.connection().back_out(then(&Receiver::forget_batch));
    } else if (header.type == SegmentType::status && header.has(flag::confirm)) {
        end_batch(header.batch);
    } else {
        refuse_out_of_turn(run_, segment);
    }
}

void Receiver::reset(const wire::Segment& segment) {
    const std::int32_t next = segment.reader().read<wire::SequenceNumber>().value;
    if (next < 1) {
        run_.end(broken_protocol("a reset is malformed"));
        return;
    }
    engine::SavedChannel record = saved();
    record.committed.sequence_number = sequence_number_ = next - 1;
    run_.status().committed = run_.status().current = record.committed;
    run_.surroundings().queue_manager.ledger().save(record);
    run_.surroundings().diagnostics.information(fmt::format("Channel {} has been reset to {} by {}",
                                                            record.channel.view(), next,
                                                            record.partner.view()));
    run_.line().hold();
    run_.when_current([this] {
        run_.line().send(SegmentType::status, flag::whole | flag::accepted, wire::Nothing{});
        listen();
    });
}

void Receiver::receive_piece(const wire::Segment& segment) {
    const auto whole = joiner_.add(segment, run_.terms().message_limit);
    if (whole && !*whole) {
        return;
    }
    auto message = whole.and_then([&](const auto& joined) {
        return message::read_transmission(joined->bytes, encoding_of(segment.header.order));
    });
    if (!message) {
        run_.end(broken_protocol(message.error().message));
        return;
    }
    const std::int32_t expected = number_after(sequence_number_, run_.terms());
    if ((*whole)->sequence_number != expected) {
        run_.end(own_refusal(StatusCode::sequence_error,
                             fmt::format("message {} came when {} was expected",
                                         (*whole)->sequence_number, expected)));
        return;
    }
    const bool is_recoverable =
        message->descriptor.persistence != message::Persistence::not_persistent ||
        !has_fast_messages(run_.terms());
    if (is_recoverable && batch_.count++ == 0) {
        batch_.id = segment.header.batch;
        batch_.sequence_before = sequence_number_;
    }
    if (batch_.count > run_.terms().batch_size) {
        run_.end(broken_protocol("its batch is longer than was agreed"));
        return;
    }
    sequence_number_ = expected;
    ends_batch_ = segment.header.has(flag::confirm);
    note_in_status(segment.header.batch, is_recoverable);
    if (!is_recoverable || !batch_.is_declined) {
        in_hand_ = {std::move(*message), is_recoverable, run_.settings().checks_context_user,
                    provenance_};
        retries_left_ = run_.settings().message_retries.count;
        run_.line().hold();
        put();
    } else {
        finish_message();
    }
}

void Receiver::finish_message() {
    in_hand_.message.data = {};
    listen();
    if (std::exchange(ends_batch_, false)) {
        end_batch(run_.status().current.id);
    }
}

void Receiver::note_in_status(std::uint64_t batch, bool is_recoverable) {
    Status& status = run_.status();
    status.counts.batches += batch != status.current.id ? 1 : 0;
    ++status.counts.messages;
    status.current = {sequence_number_, batch};
    status.current_count = batch_.count;
    status.last_message = run_.surroundings().runtime.wall_time();
    if (!is_recoverable && batch_.count == 0) {
        status.committed = status.current;
    }
}

void Receiver::end_batch(std::uint64_t id) {
    if (batch_.count == 0 || id != batch_.id) {
        run_.end(broken_protocol("it asked to commit a batch that it had not sent"));
    } else if (batch_.rejection) {
        run_.end(*batch_.rejection);
    } else if (batch_.is_declined) {
        run_.line().send(SegmentType::status, flag::whole | flag::error,
                         wire::BatchFailure{.acceptable_count = batch_.placed_count}, id);
        forget_batch();
    } else {
        engine::SavedChannel record = saved();
        record.committed = {sequence_number_, id};
        run_.status().activity = Activity::ending_batch;
        run_.line().hold();
        run_.connection().commit_batch(record, then(&Receiver::confirm));
    }
}

void Receiver::confirm() {
    run_.line().send(SegmentType::status, flag::whole | flag::accepted, wire::Nothing{}, batch_.id);
    for (const std::string& remark : std::exchange(batch_, {}).remarks) {
        run_.warn(remark);
    }
    run_.status().committed = run_.status().current;
    run_.status().current_count = 0;
    listen();
}

void Receiver::forget_batch() {
    Status& status = run_.status();
    if (batch_.count > 0) {
        sequence_number_ = batch_.sequence_before;
        status.counts.messages -= batch_.count;
        --status.counts.batches;
    }
    status.current = status.committed;
    status.current_count = 0;
    batch_ = {};
    listen();
}

void Receiver::wind_down() {
    if (!run_.has_run()) {
        run_.break_off();
        return;
    }
    // Only the sender can end the channel between two batches.
    const bool is_quiescing = run_.switchboard().is_quiescing();
    run_.line().send(
        SegmentType::status, flag::whole | flag::close_requested,
        wire::Status{is_quiescing ? StatusCode::queue_manager_ending : StatusCode::closed});
    if (run_.status().state == State::paused) {
        end_pause();
    }
}

}  // namespace quoin::mover
