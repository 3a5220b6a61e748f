// How far a handle has got through a group or a segmented message. A handle has one for its puts,
// one for its gets and one for its browsing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/result.hpp"
#include "message/descriptor.hpp"

namespace quoin::engine {

/// The longest message that may be split or joined.
inline constexpr std::size_t longest_logical_message = std::size_t{1} << 30U;

/// Whether these MQMF_ flags say that another segment of the same message follows.
constexpr bool has_next_segment(std::int32_t flags) {
    return (flags & (MQMF_SEGMENT | MQMF_LAST_SEGMENT)) == MQMF_SEGMENT;
}

/// Whether they say that another message of the same group follows.
constexpr bool has_next_message(std::int32_t flags) {
    return (flags & (MQMF_MSG_IN_GROUP | MQMF_LAST_MSG_IN_GROUP)) == MQMF_MSG_IN_GROUP;
}

struct GroupProgress {
    /// What must stay the same from one item to the next.
    struct Manner {
        bool is_logical = false;
        bool is_in_syncpoint = false;
        bool is_persistent = false;
    };

    /// Where the next item belongs, and the flags of the last.
    message::GroupPosition next;
    Manner manner;

    [[nodiscard]] bool is_within_message() const { return has_next_segment(next.flags); }
    [[nodiscard]] bool is_unfinished() const {
        return is_within_message() || has_next_message(next.flags);
    }

    /// The warning for leaving off here, or none. Only logical order earns one.
    [[nodiscard]] Reason warning_for_leaving() const;

    /// Judges the next call. What is refused in logical order is otherwise at most a warning.
    [[nodiscard]] Outcome<Reason> check(const Manner& call) const;

    /// Moves past an item of `length` bytes.
    void pass(const message::GroupPosition& item, std::size_t length, const Manner& call);
};

}  // namespace quoin::engine
