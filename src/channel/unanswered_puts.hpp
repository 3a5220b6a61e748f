// What has become of a conversation's asynchronous puts. They get no answer, so their outcomes wait
// here for an MQSTAT or a commit. IBM's JMS client makes them unasked in a transacted session.
#pragma once

#include <utility>

#include "engine/requests.hpp"
#include "wire/calls.hpp"

namespace quoin::channel {

inline Outcome<void> spoiled_unit_of_work() {
    return refuse(Reason::backed_out,
                  "an asynchronous put in the unit of work had been refused, as logged above, so "
                  "all of it is backed out");
}

class UnansweredPuts {
public:
    /// `outcome` is a refusal or any warning. `target()` is asked only of the first put that is not
    /// a success.
    void record(const Outcome<Reason>& outcome, const wire::PutCall& put, auto target) {
        const Reason reason = outcome ? *outcome : outcome.error().reason;
        if (reason == Reason::none) {
            ++tally_.successes;
            return;
        }
        ++(outcome ? tally_.warnings : tally_.failures);
        if (tally_.reason == Reason::none) {
            tally_.completion = outcome ? MQCC_WARNING : MQCC_FAILED;
            tally_.reason = reason;
            tally_.object = target();
        }
        // As on IBM MQ, a unit of work may lack a message that was declared expendable.
        unit_is_spoiled_ |=
            !outcome && (put.options.options & MQPMO_SYNCPOINT) != 0 &&
            put.descriptor.fields.persistence != message::Persistence::not_persistent;
    }

    /// The outcomes since this was last asked.
    wire::PutTally take_tally() { return std::exchange(tally_, {}); }

    [[nodiscard]] bool is_spoiled() const { return unit_is_spoiled_; }

    /// Ends a unit of work. If it lacks a message that the application takes it to have, the result
    /// is false, and the unit must not be committed.
    bool end_unit_of_work() { return !std::exchange(unit_is_spoiled_, false); }

private:
    wire::PutTally tally_;
    bool unit_is_spoiled_ = false;
};

}  // namespace quoin::channel
