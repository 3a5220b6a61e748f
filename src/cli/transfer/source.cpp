#include "cli/transfer/source.hpp"

namespace quoin::cli {
namespace {

/// Reads the queue of `chosen` without its selector.
Result<MessageReader> unselective_reader(const Session& session, const MessageReader& chosen,
                                         Reading reading) {
    constexpr MQLONG whole = MQGMO_PROPERTIES_FORCE_MQRFH2;
    if (reading == Reading::get_under_syncpoint) {
        // The queue may allow only one handle for input. Logical order sets its selector aside.
        return MessageReader{chosen.queue(), whole | MQGMO_SYNCPOINT | MQGMO_LOGICAL_ORDER};
    }
    // A browse cannot change to logical order without losing its place.
    return open_queue(session, chosen.queue().name, MQOO_BROWSE).map([](OpenObject queue) {
        return MessageReader{std::move(queue), whole | MQGMO_BROWSE_FIRST};
    });
}

}  // namespace

Result<Source> Source::open(const Session& session, const Choice& choice, Reading reading) {
    if (!choice.selector) {
        return choice.open(session, reading).map([](MessageReader chosen) {
            return Source{std::move(chosen), std::nullopt};
        });
    }
    return choice.open(session, reading, MQGMO_ALL_SEGMENTS_AVAILABLE)
        .and_then([&](MessageReader chosen) {
            chosen.match(MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID | MQMO_MATCH_OFFSET,
                         choice.wanted);
            return unselective_reader(session, chosen, reading).map([&](MessageReader rest) {
                return Source{std::move(chosen), std::move(rest)};
            });
        });
}

Outcome<std::optional<Message>> Source::get() {
    if (!later_segments_) {
        return chosen_.get();
    }
    auto message = is_within_message_ ? later_segments_->get() : chosen_.get();
    if (message && *message) {
        MQMD next = (*message)->descriptor;
        is_within_message_ = (next.MsgFlags & (MQMF_SEGMENT | MQMF_LAST_SEGMENT)) == MQMF_SEGMENT;
        if (is_within_message_) {
            next.Offset += static_cast<MQLONG>((*message)->body.size());
            later_segments_->match(
                MQMO_MATCH_GROUP_ID | MQMO_MATCH_MSG_SEQ_NUMBER | MQMO_MATCH_OFFSET, next);
        }
    } else if (message && is_within_message_) {
        return refuse(Reason::incomplete_msg, "a segment of the message has gone meanwhile");
    }
    return message;
}

}  // namespace quoin::cli
