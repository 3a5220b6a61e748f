#include "mover/sender.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/switchboard.hpp"
#include "mover/terms.hpp"
#include "mover/undelivered.hpp"

namespace quoin::mover {
namespace {

using std::chrono::milliseconds;
using wire::SegmentType;
using wire::StatusCode;

/// Messages that are only set aside fill no write, so a turn is limited by this too.
constexpr int most_steps_in_a_turn = 1024;

}  // namespace

Sender::Sender(Run& run, engine::HandleId queue)
    : run_(run), queue_(queue), recoverable_limit_(run.terms().batch_size) {}

void Sender::start() {
    Status& status = run_.status();
    status.committed = run_.surroundings().queue_manager.ledger().sender(status.channel).committed;
    status.current = status.committed;
    sequence_number_ = status.committed.sequence_number;
    run_.note_running();
    advance();
}

/// Takes steps until it must wait, or has had its share of the engine's thread.
void Sender::advance() {
    is_advancing_ = true;
    Line& line = run_.line();
    for (int steps = 0; awaiting_ == Awaiting::nothing && !run_.is_finished(); ++steps) {
        if (line.is_congested()) {
            run_.status().activity = Activity::sending;
            awaiting_ = Awaiting::socket;
        } else if (line.is_full() || steps == most_steps_in_a_turn) {
            advance_soon();
        } else {
            step();
        }
    }
    is_advancing_ = false;
    line.flush();
}

/// What was awaited has come. If that is within another connection's call, the sender goes on only
/// afterwards, when all that the same write has committed is there to join the batch.
void Sender::proceed() {
    if (is_advancing_) {
        awaiting_ = Awaiting::nothing;
    } else {
        advance_soon();
    }
}

void Sender::advance_soon() {
    awaiting_ = Awaiting::engine;
    run_.surroundings().runtime.soon(run_.guard([this] {
        awaiting_ = Awaiting::nothing;
        advance();
    }));
}

void Sender::step() {
    if (departure_.is_in_hand()) {
        departure_.send_piece(run_.line(), batch_.id, sequence_number_);
    } else if (batch_.count > 0 && (is_batch_full() || is_ending())) {
        end_batch();
    } else if (is_ending()) {
        close();
    } else {
        get();
    }
}

void Sender::get() {
    const Settings& settings = run_.settings();
    std::int64_t wait = milliseconds{settings.disconnect_interval}.count();
    if (batch_.count > 0) {
        const auto age = run_.surroundings().runtime.steady_time() - batch_.began;
        wait = std::max<std::int64_t>(
            0, std::chrono::ceil<milliseconds>(settings.batch_interval - age).count());
    } else if (wait == 0) {
        wait = MQWI_UNLIMITED;
    }
    const std::int32_t syncpoint =
        has_fast_messages(run_.terms()) ? MQGMO_SYNCPOINT_IF_PERSISTENT : MQGMO_SYNCPOINT;
    run_.status().activity = Activity::getting;
    awaiting_ = Awaiting::message;
    run_.connection().get(queue_,
                          {.options = {MQGMO_WAIT | MQGMO_PROPERTIES_FORCE_MQRFH2 | syncpoint},
                           .wait_interval = static_cast<std::int32_t>(wait),
                           .match = {.correlation_id = settings.correlation_id},
                           .buffer_length = wire::largest_segmented_message},
                          [this](Outcome<engine::Delivery> delivery) {
                              awaiting_ = Awaiting::engine;
                              delivery ? take(std::move(*delivery))
                                       : note_no_message(delivery.error());
                          });
}

void Sender::note_no_message(const Refusal& refusal) {
    if (refusal.reason == Reason::object_damaged) {
        // The engine has set the message aside, so that it does not hold up the rest.
        run_.surroundings().diagnostics.error(
            fmt::format("Channel {}: {}", run_.settings().channel.view(), describe(refusal)));
        proceed();
    } else if (refusal.reason == Reason::no_msg_available) {
        batch_.count > 0 ? end_batch() : close();
    } else if (refusal.reason == Reason::syncpoint_limit_reached && batch_.count > 0) {
        end_batch();
    } else {
        run_.end(failed_call(amq::cannot_get,
                             fmt::format("get from {}", run_.settings().transmission_queue.view()),
                             refusal));
    }
}

bool Sender::is_recoverable(const message::Descriptor& descriptor) const {
    return descriptor.persistence == message::Persistence::persistent ||
           !has_fast_messages(run_.terms());
}

void Sender::take(engine::Delivery delivery) {
    const Surroundings& surroundings = run_.surroundings();
    if (batch_.count++ == 0) {
        batch_.id = surroundings.queue_manager.ledger().new_batch_id();
        batch_.began = surroundings.runtime.steady_time();
    }
    batch_.recoverable_count += is_recoverable(delivery.descriptor) ? 1 : 0;
    Inspected inspected = unpack(std::move(delivery), surroundings.queue_manager.name());
    if (inspected.fitness && run_.settings().converts && may_be_converted(inspected.message)) {
        convert(std::move(inspected));
    } else {
        dispatch(std::move(inspected));
    }
}

void Sender::convert(Inspected inspected) {
    const convert::Form target{run_.terms().ccsid, run_.partner_encoding()};
    const auto shared = std::make_shared<Inspected>(std::move(inspected));
    const auto work = [shared, target] { convert_for_partner(*shared, target); };
    const auto go_on = [this, shared] {
        if (!shared->fitness) {
            run_.surroundings().queue_manager.events().note_failed_conversion(
                for_events(run_.status()), shared->message.descriptor.format.view(),
                shared->fitness.error().reason);
        }
        dispatch(std::move(*shared));
    };
    if (is_slow_to_convert(shared->message, target)) {
        run_.surroundings().runtime.offload(Lane::bodies, work, run_.guard(go_on));
    } else {
        work();
        go_on();
    }
}

void Sender::dispatch(Inspected inspected) {
    if (inspected.fitness) {
        inspected.fitness = departure_.take(inspected.message, run_.terms().message_limit);
    }
    if (!inspected.fitness) {
        set_aside(std::move(inspected));
        return;
    }
    if (is_recoverable(inspected.message.descriptor) && batch_.sent_count++ == 0) {
        batch_.sequence_before = sequence_number_;
    }
    batch_.bytes += departure_.length();
    sequence_number_ = number_after(sequence_number_, run_.terms());
    Status& status = run_.status();
    ++status.counts.messages;
    status.current = {sequence_number_, batch_.id};
    status.current_count = batch_.count;
    status.last_message = run_.surroundings().runtime.wall_time();
    proceed();
}

void Sender::set_aside(Inspected inspected) {
    const bool is_in_syncpoint = is_recoverable(inspected.message.descriptor);
    // A report is put as the message's user, who could otherwise reach any queue here by way of
    // one.
    dispose_of(
        run_,
        {.message = std::move(inspected.message),
         .is_in_syncpoint = is_in_syncpoint,
         .checks_context_user = true},
        inspected.fitness.error(), [this, is_in_syncpoint](Result<std::string> fate) {
            if (fate) {
                is_in_syncpoint ? batch_.remarks.push_back(std::move(*fate)) : run_.warn(*fate);
                proceed();
            } else if (batch_.recoverable_count > 1) {
                abandon_batch(batch_.recoverable_count - 1);
            } else {
                run_.end({amq::cannot_put, fmt::format("{}; it stays on {}", fate.error().message,
                                                       run_.settings().transmission_queue.view())});
            }
        });
}

void Sender::close() {
    awaiting_ = Awaiting::engine;
    if (run_.switchboard().is_quiescing()) {
        run_.close(StatusCode::queue_manager_ending);
    } else if (run_.is_winding_down()) {
        run_.close(StatusCode::closed);
    } else if (partners_wish_) {
        run_.close(*partners_wish_, partners_refusal(*partners_wish_, {}));
    } else {
        run_.close(StatusCode::timed_out);
    }
}

void Sender::receive(const wire::Segment& segment) {
    const wire::SegmentHeader& header = segment.header;
    if (header.type == SegmentType::heartbeat) {
        if (awaiting_ == Awaiting::heartbeat) {
            prepare();
        }
    } else if (header.type == SegmentType::status && header.has(wire::flag::close_requested)) {
        partners_wish_ = segment.reader().read<wire::Status>().code;
        wind_down();
    } else if (header.type == SegmentType::status && awaiting_ == Awaiting::confirmation &&
               header.batch == batch_.id) {
        note_answer(segment);
    } else {
        refuse_out_of_turn(run_, segment);
    }
}

void Sender::drained() {
    if (awaiting_ == Awaiting::socket) {
        awaiting_ = Awaiting::nothing;
        advance();
    }
}

void Sender::wind_down() {
    if (awaiting_ == Awaiting::message) {
        run_.connection().stop_waiting();
    }
}

}  // namespace quoin::mover
