#include "engine/delayed_messages.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include <fmt/core.h>

#include "engine/authority/service.hpp"
#include "engine/dead_letters.hpp"
#include "engine/descriptor_rules.hpp"
#include "engine/opening.hpp"
#include "engine/reports.hpp"
#include "engine/transit/envelope.hpp"
#include "message/delay_header.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

/// The time of day can jump, and a timer does not follow it.
constexpr std::chrono::seconds longest_sleep{10};

/// How many messages to read from the disk together with one that is due.
constexpr std::size_t delayed_read_ahead = 16;

/// It grows with the lateness, so that a large backlog that cannot move costs little.
WallTime::duration pause_before_retry(WallTime::duration lateness) {
    return std::clamp<WallTime::duration>(lateness / 8, std::chrono::seconds{1},
                                          std::chrono::minutes{1});
}

/// For a message that is in the timetable.
WallTime due_time_of(const store::Message& waiting) {
    return message::due_time_in(waiting.summary.correlation_id).value_or(WallTime{});
}

/// A delayed message as it was put.
struct Original {
    message::DelayHeader header;
    Descriptor descriptor;
    SharedBytes body;
};

Outcome<Original> unwrap(const store::Content& content, WallTime now) {
    ByteView data = content.body.view();
    const Result<message::DelayHeader> header = message::take_delay_header(data);
    Result<Descriptor> descriptor = message::decode_descriptor(content.header.view());
    if (!header || !descriptor) {
        return refuse(Reason::header_error, (header ? descriptor.error() : header.error()).message);
    }
    descriptor->report = header->report;
    descriptor->correlation_id = header->correlation_id;
    descriptor->expiry = remaining_expiry(header->expires_at, now);
    header->next.apply_to(*descriptor);
    // Anyone can put to the queue, so the header is no more trusted than a descriptor.
    return check_descriptor(*descriptor).map([&] {
        return Original{*header, *descriptor,
                        content.body.slice(content.body.size() - data.size(), data.size())};
    });
}

Outcome<void> add_to_target(Staging& staging, const Original& original) {
    return open_for_own_put(staging.core(), original.header.target, {})
        .and_then([&](const std::unique_ptr<Handle>& handle) {
            return handle->check_not_inhibited(MQIA_INHIBIT_PUT).and_then([&] {
                return staging.add(*handle, original.descriptor, original.body,
                                   original.header.is_managed ? OnTemporary::keep_until_restart
                                                              : OnTemporary::refuse);
            });
        });
}

/// An MQXQH for any other queue is only data, and must not choose where a dead letter is retried.
message::Transmission as_addressed(Core& core, const Original& original) {
    const QueueReference target = core.directory.find_queue(original.header.target.view());
    if (target && target->is(objects::Kind::local_queue) &&
        target->definition.integer(MQIA_USAGE) == MQUS_TRANSMISSION) {
        if (auto inside = enclosed_in(core, original.descriptor, original.body)) {
            return std::move(*inside);
        }
    }
    return {original.header.target, {}, original.descriptor, original.body};
}

/// Gives what to log if that succeeds.
Outcome<std::string> divert(Staging& staging, const Original& original, const Refusal& cause) {
    const message::Transmission letter = as_addressed(staging.core(), original);
    const Descriptor& descriptor = letter.descriptor;
    const Outcome<void> diverted = add_undeliverable(
        staging, {letter.queue, letter.queue_manager, cause.reason}, descriptor, letter.data);
    if (!diverted) {
        return refuse(cause.reason, fmt::format("{}. Nor can it be a dead letter: {}",
                                                cause.explanation, diverted.error().explanation));
    }
    return fmt::format("Delayed message {} is due, and {}: {}", to_hex(descriptor.message_id.bytes),
                       asks_for_discard(descriptor) ? "is discarded, as MQRO_DISCARD_MSG asks"
                                                    : "goes to the dead-letter queue",
                       cause.explanation);
}

/// Holds places for all that becomes of a message that is due. A refusal means that it must stay.
/// The text is a warning to log once the move is certain.
Outcome<std::string> add_outcome(Staging& staging, const Original& original) {
    const message::DelayHeader& header = original.header;
    if (header.is_managed && !staging.core().directory.find_queue(header.target.view())) {
        // Its subscription has ended, and with it all the publications that it had not read.
        return {};
    }
    if (header.expires_at <= staging.now()) {
        if (asks_for(Report::expiry, original.descriptor)) {
            add_report(staging, Report::expiry, original.descriptor, original.body);
        }
        return {};
    }
    const Outcome<void> added = add_to_target(staging, original);
    return added ? std::string{} : divert(staging, original, added.error());
}

}  // namespace

void DelayedMessages::recover() {
    if (const QueueReference queue = core_.directory.find_queue(queue_name)) {
        for (const store::Message* message = queue->available.find({}); message != nullptr;
             message = queue->available.find({}, rank_of(*message))) {
            note(*queue, *message);
        }
    }
}

void DelayedMessages::note(const Queue& queue, const store::Message& message) {
    const std::optional<WallTime> due = message::due_time_in(message.summary.correlation_id);
    if (!due) {
        return;
    }
    tidying_.run_if_due(timetable_, [&] {
        absl::erase_if(timetable_, [&](const Appointment& appointment) {
            return !queue.available.contains(appointment.second);
        });
    });
    if (const auto added = timetable_.emplace(*due, rank_of(message)).first;
        added == timetable_.begin()) {
        arrange_timer();
    }
}

const store::Message* DelayedMessages::find(Rank rank) const {
    const QueueReference queue = core_.directory.find_queue(queue_name);
    return queue ? queue->available.find({.rank = rank}) : nullptr;
}

void DelayedMessages::arrange_timer() {
    if (timer_) {
        core_.runtime.cancel(*std::exchange(timer_, std::nullopt));
    }
    if (!is_moving_ && !timetable_.empty()) {
        const auto wait = std::clamp<WallTime::duration>(
            timetable_.begin()->first - core_.runtime.wall_time(), {}, longest_sleep);
        timer_ = core_.runtime.at(core_.runtime.steady_time() + wait, [this] { move_next(); });
    }
}

void DelayedMessages::move_next() {
    is_moving_ = !core_.is_stopping && !timetable_.empty() &&
                 timetable_.begin()->first <= core_.runtime.wall_time();
    if (!is_moving_) {
        if (!core_.is_stopping) {
            arrange_timer();
        }
        return;
    }
    const Appointment appointment = timetable_.extract(timetable_.begin()).value();
    const store::Message* message = find(appointment.second);
    if (message == nullptr) {
        go_on();
    } else if (const store::Content* cached = core_.store.content_of(*message)) {
        move(appointment, *cached);
    } else {
        std::array<const store::Message*, delayed_read_ahead> room{};
        core_.store.load(
            *message, core_.directory.find_queue(queue_name)->available.following(*message, room),
            [this, appointment](const Outcome<store::Content>& content) {
                move(appointment, content);
            });
    }
}

void DelayedMessages::move(Appointment appointment, const Outcome<store::Content>& content) {
    // An administrator may have taken it while it was being read.
    const store::Message* message = find(appointment.second);
    if (message == nullptr) {
        go_on();
        return;
    }
    auto staging = std::make_unique<Staging>(core_);
    const Outcome<Original> original =
        content.and_then([&](const auto& found) { return unwrap(found, staging->now()); });
    if (original && original->descriptor.report != MQRO_NONE) {
        KnownUsers& users = core_.authority->users();
        if (const UserName sender = original->descriptor.identity.user;
            !users.knows(sender.view())) {
            users.learn(sender.view(),
                        [this, appointment, content] { move(appointment, content); });
            return;
        }
    }
    const Outcome<std::string> added =
        original.and_then([&](const Original& found) { return add_outcome(*staging, found); });
    if (!added) {
        postpone(appointment, *message, added.error());
        return;
    }
    UnitOfWork work;
    work.add_get(core_.directory.find_queue(queue_name), *message);
    Staging::stage(std::move(staging),
                   [this, appointment, message, warning = *added,
                    work = std::move(work)](Outcome<UnitOfWork> staged) mutable {
                       if (staged) {
                           if (!warning.empty()) {
                               core_.diagnostics.warning(warning);
                           }
                           work.absorb(*staged);
                           work.commit(core_, [] {});
                           go_on();
                       } else {
                           // The backout comes last, since a get that it wakes may take the message
                           // for good. It notes the message as due, which would have it tried again
                           // at once.
                           const Appointment first{due_time_of(*message), appointment.second};
                           postpone(appointment, *message, staged.error());
                           work.back_out(core_, [] {});
                           timetable_.erase(first);
                       }
                   });
}

void DelayedMessages::postpone(Appointment appointment, const store::Message& message,
                               const Refusal& cause) {
    const WallTime due = due_time_of(message);
    if (appointment.first == due) {
        core_.diagnostics.warning(
            fmt::format("Delayed message {} is due, and stays on {} to be tried again: {}",
                        to_hex(message.summary.message_id.bytes), queue_name, cause.explanation));
    }
    const WallTime now = core_.runtime.wall_time();
    timetable_.emplace(now + pause_before_retry(now - due), appointment.second);
    go_on();
}

/// Nobody waits for a move to be durable, so many share one write, and other work gets its turn.
void DelayedMessages::go_on() {
    core_.runtime.soon([this] { move_next(); });
}

}  // namespace quoin::engine
