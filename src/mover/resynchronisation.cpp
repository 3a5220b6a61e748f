#include "mover/resynchronisation.hpp"

#include <fmt/core.h>

#include "engine/clustering/channels.hpp"
#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/profile.hpp"
#include "mover/sender.hpp"
#include "mover/switchboard.hpp"
#include "mover/terms.hpp"

namespace quoin::mover {
namespace {

using engine::BatchMark;
using engine::SavedChannel;
using wire::SegmentType;
namespace flag = wire::flag;

}  // namespace

SavedChannel Resynchronisation::saved() const {
    return run_.surroundings().queue_manager.ledger().sender(run_.settings().channel);
}

void Resynchronisation::start() {
    run_.status().activity = Activity::resynchronising;
    if (run_.connect(std::move(identity_))) {
        // The last run keeps the queue open for as long as its last call waits for the disk.
        run_.when_current([this] { open_queue(); });
    }
}

void Resynchronisation::open_queue() {
    const Checked<void> checked =
        check_queue().and_then([&] { return check_doubts(); }).and_then([&] {
            return check_last_run();
        });
    if (!checked) {
        run_.end(checked.error());
        return;
    }
    run_.switchboard().reader_of(run_.settings().channel) = run_.connection().remains();
    // With the queue to itself, no other reader can take a later message ahead of a backed-out one.
    const QueueName& name = run_.settings().transmission_queue;
    run_.connection().open(
        {.name = name}, {run_.settings().shares_queue() ? MQOO_INPUT_SHARED : MQOO_INPUT_EXCLUSIVE},
        [this, name](const Outcome<engine::Opened>& opened) {
            if (opened) {
                queue_ = opened->handle;
                ask();
            } else {
                run_.end(failed_call(amq::cannot_open, fmt::format("open {}", name.view()),
                                     opened.error()));
            }
        });
}

Checked<void> Resynchronisation::check_queue() const {
    const std::string_view name = run_.settings().transmission_queue.view();
    const objects::Definition* queue =
        run_.surroundings().queue_manager.stored(objects::Family::queue, name);
    if (queue == nullptr) {
        return trouble(amq::cannot_open,
                       fmt::format("there is no transmission queue {0}; to make it: DEFINE "
                                   "QLOCAL('{0}') USAGE(XMITQ)",
                                   name));
    }
    if (queue->kind() != objects::Kind::local_queue ||
        queue->integer(MQIA_USAGE) != MQUS_TRANSMISSION) {
        return trouble(amq::wrong_transmission_queue,
                       fmt::format("{} is not a local queue with USAGE(XMITQ)", name));
    }
    return {};
}

Checked<void> Resynchronisation::check_doubts() const {
    const Settings& settings = run_.settings();
    for (const SavedChannel& other : run_.surroundings().queue_manager.ledger().all()) {
        if (!other.doubt) {
            continue;
        }
        if (other.channel != settings.channel && other.queue == settings.transmission_queue &&
            !settings.shares_queue()) {
            return trouble(amq::in_doubt,
                           fmt::format("channel {} has earlier messages of {} in doubt; start or "
                                       "resolve that first",
                                       other.channel.view(), other.queue.view()));
        }
        if (other.channel == settings.channel && other.partner != run_.terms().queue_manager) {
            return trouble(amq::in_doubt,
                           fmt::format("the channel has a batch in doubt with {}, and has reached "
                                       "{} instead; {}",
                                       other.partner.view(), run_.terms().queue_manager.view(),
                                       how_to_resolve(other)));
        }
    }
    return {};
}

/// On a queue that is shared, only this keeps later messages behind those that it will back out.
Checked<void> Resynchronisation::check_last_run() const {
    if (run_.settings().shares_queue() &&
        !run_.switchboard().reader_of(run_.settings().channel).expired()) {
        return trouble(amq::in_use, "the channel's last instance is still waiting for the disk");
    }
    return {};
}

void Resynchronisation::ask() {
    const BatchMark ours = saved().committed;
    awaiting_ = Awaiting::mark;
    run_.line().send(SegmentType::resynchronise, flag::whole | flag::confirm,
                     wire::SequenceNumber{ours.sequence_number}, ours.id);
}

void Resynchronisation::receive(const wire::Segment& segment) {
    const wire::SegmentHeader& header = segment.header;
    if (header.type == SegmentType::heartbeat) {
        return;
    }
    if (header.type == SegmentType::status && header.has(flag::close_requested)) {
        const auto code = segment.reader().read<wire::Status>().code;
        run_.close(code, partners_refusal(code, {}));
        return;
    }
    const Awaiting awaited = std::exchange(awaiting_, Awaiting::nothing);
    if (awaited == Awaiting::mark && header.type == SegmentType::resynchronise) {
        if (const auto number = read_flow<wire::SequenceNumber>(run_, segment, "its last number")) {
            settle({number->value, header.batch});
        }
    } else if (awaited == Awaiting::reset && header.type == SegmentType::status &&
               header.has(flag::accepted)) {
        conclude(after_reset_);
    } else {
        refuse_out_of_turn(run_, segment);
    }
}

void Resynchronisation::settle(const BatchMark& theirs) {
    const SavedChannel ours = saved();
    engine::Ledger& ledger = run_.surroundings().queue_manager.ledger();
    if (ours.doubt) {
        const bool has_arrived = theirs.id == ours.doubt->mark.id;
        if (!has_arrived && theirs.id != ours.committed.id &&
            !ledger.is_only_letters(*ours.doubt)) {
            run_.end(
                {amq::in_doubt,
                 fmt::format("the channel has a batch in doubt, and {} knows neither that nor "
                             "the one before, so its saved state has been lost or replaced; {}",
                             ours.partner.view(), how_to_resolve(ours))});
            return;
        }
        has_arrived ? ledger.commit_doubt(ours.channel, [] {})
                    : ledger.back_out_doubt(ours.channel, [] {});
        run_.surroundings().diagnostics.information(fmt::format(
            "Channel {} has settled its batch in doubt: {} messages {}", ours.channel.view(),
            ours.doubt->message_count, has_arrived ? "had arrived" : "are to be sent again"));
    }
    compare(theirs);
}

void Resynchronisation::compare(const BatchMark& theirs) {
    const SavedChannel ours = saved();
    const std::int32_t next = number_after(ours.committed.sequence_number, run_.terms());
    const std::int32_t expected = number_after(theirs.sequence_number, run_.terms());
    was_forgotten_ = theirs.id != ours.committed.id;
    if (ours.reset) {
        awaiting_ = Awaiting::reset;
        after_reset_ = {*ours.reset - 1, theirs.id};
        run_.line().send(SegmentType::reset, flag::whole | flag::confirm,
                         wire::SequenceNumber{*ours.reset});
    } else if (next == expected) {
        conclude(theirs);
    } else if (is_clustered(run_.settings().kind)) {
        // Nobody could reset every automatic channel to a member that has been made again.
        run_.warn(
            fmt::format("AMQ9526W: it would send message {} next, and {} expects {}, so one "
                        "end has been made again, restored or reset. It goes on from there",
                        next, run_.terms().queue_manager.view(), expected));
        conclude(theirs);
    } else {
        run_.end(
            {amq::sequence_error,
             fmt::format("{0} would send message {1} next, and {2} expects {3}, so one end has "
                         "been made again, restored or reset. Check that no message is missing "
                         "or doubled, and then at {0}: RESET CHANNEL('{4}')",
                         run_.surroundings().queue_manager.name().view(), next,
                         run_.terms().queue_manager.view(), expected, ours.channel.view()),
             wire::StatusCode::sequence_error});
    }
}

void Resynchronisation::conclude(const BatchMark& agreed) {
    SavedChannel ours = saved();
    if (ours.reset == after_reset_.sequence_number + 1 && agreed == after_reset_) {
        ours.reset.reset();
    }
    ours.partner = run_.terms().queue_manager;
    ours.connection_name = run_.status().connection_name;
    ours.queue = run_.settings().transmission_queue;
    ours.committed = agreed;
    engine::QueueManager& queue_manager = run_.surroundings().queue_manager;
    if (is_clustered(run_.settings().kind)) {
        queue_manager.cluster_channels().note_reached(
            ours.channel, run_.settings().dialing.connection_name, ours.partner, was_forgotten_);
    }
    queue_manager.ledger().save(ours);
    // Only then is whatever has been backed out on its queue again, ahead of all the rest.
    run_.when_current([this] { hand_over(); });
}

/// One that its cluster has given up since it called has had only its doubt to settle.
void Resynchronisation::hand_over() {
    if (run_.switchboard().is_outdated(run_)) {
        run_.close(wire::StatusCode::closed);
    } else {
        run_.begin<Sender>(queue_);
    }
}

}  // namespace quoin::mover
