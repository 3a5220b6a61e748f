// How the receiving end finds a place for a message: its queue, now or after a pause, or else the
// dead-letter queue.

#include <fmt/core.h>

#include "mover/receiver.hpp"
#include "mover/undelivered.hpp"

namespace quoin::mover {
namespace {

bool may_pass(Reason reason) {
    return reason == Reason::q_full || reason == Reason::put_inhibited ||
           reason == Reason::q_space_not_available || reason == Reason::storage_not_available ||
           reason == Reason::publication_failure;
}

}  // namespace

void Receiver::put() {
    run_.status().activity = Activity::putting;
    run_.connection().deliver(in_hand_, [this](const Outcome<void>& delivered) {
        delivered ? note_placed() : note_refusal(delivered.error());
    });
}

void Receiver::note_placed() {
    batch_.placed_count += in_hand_.is_in_syncpoint ? 1 : 0;
    finish_message();
}

/// Earlier messages of the batch are not made to wait with this one. They may be all that fills its
/// queue, which nobody can empty while they are uncommitted.
bool Receiver::has_others_at_stake() const {
    return batch_.placed_count > 0 && !batch_.is_declined;
}

void Receiver::note_refusal(const Refusal& refusal) {
    const bool would_wait = may_pass(refusal.reason) && retries_left_ > 0;
    if (refusal.reason == Reason::connection_broken) {
        run_.end(failed_call(amq::cannot_put, "put a message", refusal));
    } else if (has_others_at_stake() &&
               (would_wait || refusal.reason == Reason::syncpoint_limit_reached)) {
        decline_batch();
    } else if (would_wait && !run_.is_winding_down()) {
        --retries_left_;
        run_.status().state = State::paused;
        run_.timer().set(run_.settings().message_retries.pause, [this] { end_pause(); });
    } else if (would_wait && in_hand_.is_in_syncpoint) {
        reject_batch("the channel was stopped while a message waited, with " + describe(refusal));
    } else {
        give_up(refusal);
    }
}

void Receiver::end_pause() {
    run_.timer().cancel();
    run_.status().state = State::running;
    put();
}

void Receiver::give_up(const Refusal& refusal) {
    dispose_of(run_, in_hand_, refusal, [this](Result<std::string> fate) {
        if (fate) {
            in_hand_.is_in_syncpoint ? batch_.remarks.push_back(std::move(*fate))
                                     : run_.warn(*fate);
            note_placed();
        } else if (has_others_at_stake()) {
            decline_batch();
        } else {
            reject_batch(fate.error().message);
        }
    });
}

/// The channel ends only with the batch, so that the fast messages which are on their way arrive.
void Receiver::reject_batch(std::string_view cause) {
    batch_.is_declined = true;
    batch_.rejection = {amq::cannot_put,
                        fmt::format("{}; it stays on the transmission queue at {}", cause,
                                    run_.terms().queue_manager.view()),
                        wire::StatusCode::cannot_store};
    finish_message();
}

void Receiver::decline_batch() {
    batch_.is_declined = true;
    // A fast message is no part of the batch, and will not be sent again.
    run_.connection().back_out(
        then(in_hand_.is_in_syncpoint ? &Receiver::finish_message : &Receiver::put));
}

}  // namespace quoin::mover
