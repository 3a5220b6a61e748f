// How the sending end brings a batch to its end.

#include <algorithm>

#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/sender.hpp"

namespace quoin::mover {
namespace {

using wire::SegmentType;
namespace flag = wire::flag;

}  // namespace

bool Sender::is_batch_full() const {
    const std::size_t byte_limit = run_.settings().batch_bytes;
    return batch_.count >= run_.terms().batch_size ||
           batch_.recoverable_count >= recoverable_limit_ ||
           (byte_limit > 0 && batch_.bytes >= byte_limit);
}

engine::Completion<void> Sender::then(void (Sender::*next)()) {
    return [this, next](const Outcome<void>& outcome) {
        if (outcome) {
            (this->*next)();
        } else {
            run_.end(failed_call(amq::cannot_get, "end a batch", outcome.error()));
        }
    };
}

void Sender::end_batch() {
    awaiting_ = Awaiting::engine;
    if (batch_.recoverable_count == 0) {
        finish_batch();
        return;
    }
    run_.status().activity = Activity::ending_batch;
    const auto interval = run_.settings().batch_heartbeat;
    const auto silence = run_.surroundings().runtime.steady_time() - run_.line().last_heard();
    if (batch_.sent_count == 0) {
        run_.connection().commit(then(&Sender::finish_batch));
    } else if (interval.count() > 0 && silence > interval) {
        // If the receiver has gone, the batch is backed out instead of being left in doubt. The
        // answer has as long as HBINT gives, since a round trip may well exceed BATCHHB.
        awaiting_ = Awaiting::heartbeat;
        run_.line().send(SegmentType::heartbeat, flag::whole | flag::confirm, wire::Nothing{});
    } else {
        prepare();
    }
}

void Sender::prepare() {
    awaiting_ = Awaiting::engine;
    // The receiver stages the messages while the doubt is being written.
    run_.line().flush_but_for_last_piece();
    engine::SavedChannel saved =
        run_.surroundings().queue_manager.ledger().sender(run_.settings().channel);
    saved.doubt = {{sequence_number_, batch_.id}, batch_.sent_count};
    run_.connection().prepare_batch(saved, then(&Sender::ask_for_confirmation));
}

void Sender::ask_for_confirmation() {
    awaiting_ = Awaiting::confirmation;
    run_.line().ask_for_confirmation(batch_.id);
}

void Sender::note_answer(const wire::Segment& segment) {
    engine::Ledger& ledger = run_.surroundings().queue_manager.ledger();
    awaiting_ = Awaiting::engine;
    if (!segment.header.has(flag::error)) {
        // There is no need to wait: the next batch's doubt comes after this in the log, and until
        // that is durable the receiver's last batch is still this one.
        ledger.commit_doubt(run_.settings().channel, [] {});
        recoverable_limit_ =
            std::min<std::int32_t>(2 * recoverable_limit_, run_.terms().batch_size);
        finish_batch();
        return;
    }
    const auto failure = segment.reader().read<wire::BatchFailure>();
    if (failure.code != wire::StatusCode::batch_failure || failure.acceptable_count < 1 ||
        failure.acceptable_count > batch_.sent_count) {
        run_.end(partners_refusal(failure.code, {}));
        return;
    }
    recoverable_limit_ = failure.acceptable_count;
    ledger.back_out_doubt(run_.settings().channel, run_.guard([this] { start_again(); }));
}

/// The batch is not left in doubt, where an administrator could not take the bad message from it.
void Sender::note_rejection() {
    engine::Ledger& ledger = run_.surroundings().queue_manager.ledger();
    if (ledger.sender(run_.settings().channel).doubt) {
        ledger.back_out_doubt(run_.settings().channel, [] {});
    }
}

void Sender::finish_batch() {
    for (const std::string& remark : std::exchange(batch_, {}).remarks) {
        run_.warn(remark);
    }
    Status& status = run_.status();
    ++status.counts.batches;
    status.committed = status.current;
    status.current_count = 0;
    proceed();
}

/// So that the messages before one that must stay on the queue do not have to stay with it.
void Sender::abandon_batch(std::int32_t acceptable_count) {
    recoverable_limit_ = acceptable_count;
    run_.line().send(SegmentType::status, flag::whole | flag::error, wire::BatchFailure{},
                     batch_.id);
    run_.connection().back_out(then(&Sender::start_again));
}

void Sender::start_again() {
    if (batch_.sent_count > 0) {
        sequence_number_ = batch_.sequence_before;
    }
    Status& status = run_.status();
    status.counts.messages -= batch_.sent_count;
    status.current = status.committed;
    status.current_count = 0;
    batch_ = {};
    proceed();
}

}  // namespace quoin::mover
