#include "mover/undelivered.hpp"

#include <fmt/core.h>

#include "engine/queue_manager.hpp"

namespace quoin::mover {
namespace {

using engine::Arrival;
using Done = Callback<Result<std::string>>;

bool asks_for_discard(const Arrival& arrival) {
    return (arrival.message.descriptor.report & MQRO_DISCARD_MSG) != 0;
}

std::string story_of(const Arrival& arrival, const Refusal& cause) {
    const message::Transmission& message = arrival.message;
    return fmt::format("message {} for {} at {} was refused with {}",
                       to_hex(message.descriptor.message_id.bytes), message.queue.view(),
                       message.queue_manager.view(), describe(cause));
}

/// A fast message is on no queue any more, so it cannot be left there.
void do_without_dead_letters(Run& run, Arrival arrival, Reason reason, const std::string& story,
                             Done done) {
    if (arrival.is_in_syncpoint) {
        done(fail(story));
        return;
    }
    arrival.message.descriptor.report |= MQRO_DISCARD_MSG;
    run.connection().give_up_on(arrival, reason,
                                [story, done = std::move(done)](const Outcome<void>&) mutable {
                                    done(story + "; it is discarded, as NPMSPEED(FAST) allows");
                                });
}

}  // namespace

void dispose_of(Run& run, Arrival arrival, const Refusal& cause, Done done) {
    std::string story = story_of(arrival, cause);
    if (!run.settings().uses_dead_letter_queue && !asks_for_discard(arrival)) {
        do_without_dead_letters(run, std::move(arrival), cause.reason,
                                story + "; the channel has USEDLQ(NO)", std::move(done));
        return;
    }
    run.connection().give_up_on(
        arrival, cause.reason,
        [&run, arrival, reason = cause.reason, story = std::move(story),
         done = std::move(done)](const Outcome<void>& given_up) mutable {
            if (!given_up) {
                do_without_dead_letters(
                    run, std::move(arrival), reason,
                    fmt::format("{}; to set it aside gives {}", story, describe(given_up.error())),
                    std::move(done));
            } else if (asks_for_discard(arrival)) {
                done(story + "; it is discarded, as MQRO_DISCARD_MSG asks");
            } else {
                done(fmt::format(
                    "AMQ9544W: {}; it goes to {}", story,
                    run.surroundings().queue_manager.definition().text(MQCA_DEAD_LETTER_Q_NAME)));
            }
        });
}

}  // namespace quoin::mover
