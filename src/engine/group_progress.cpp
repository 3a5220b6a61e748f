#include "engine/group_progress.hpp"

#include <algorithm>

namespace quoin::engine {

Reason GroupProgress::warning_for_leaving() const {
    if (!manner.is_logical || !is_unfinished()) {
        return Reason::none;
    }
    return is_within_message() ? Reason::incomplete_msg : Reason::incomplete_group;
}

Outcome<Reason> GroupProgress::check(const Manner& call) const {
    if (!is_unfinished() || (!call.is_logical && !manner.is_logical)) {
        return Reason::none;
    }
    Refusal fault{Reason::none};
    if (call.is_persistent != manner.is_persistent) {
        fault = {Reason::inconsistent_persistence,
                 "a group or segmented message must be persistent throughout, or not at all"};
    } else if (call.is_in_syncpoint != manner.is_in_syncpoint) {
        fault = {Reason::inconsistent_uow,
                 "a group or segmented message must be under syncpoint throughout, or not at all"};
    }
    if (fault.reason == Reason::none) {
        return call.is_logical ? Reason::none : warning_for_leaving();
    }
    return call.is_logical ? Outcome<Reason>{tl::unexpected{std::move(fault)}} : fault.reason;
}

void GroupProgress::pass(const message::GroupPosition& item, std::size_t length,
                         const Manner& call) {
    manner = call;
    next = item;
    if (is_within_message()) {
        // Nothing can be put at an offset as large as this limit, so nothing is then found.
        next.offset = static_cast<std::int32_t>(
            std::min<std::size_t>(static_cast<std::size_t>(item.offset) + length, INT32_MAX));
    } else {
        next.offset = 0;
        ++next.sequence_number;
    }
}

}  // namespace quoin::engine
