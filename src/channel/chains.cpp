// Calls that Quoin's library has sent together. Each waits for the one before it, and a refusal
// ends the chain.

#include <fmt/core.h>

#include "channel/conversation.hpp"

namespace quoin::channel {

Result<void> Conversation::begin_link_of_chain(const wire::SegmentHeader& header) {
    using wire::SegmentType;
    if (!header.has(wire::flag::chained) || !outlet_.peer_is_quoin()) {
        return {};
    }
    // A get could hold the socket up for ever, and so could a call that awaits a reconnection.
    const bool may_lead = header.type == SegmentType::put || header.type == SegmentType::put_one ||
                          header.type == SegmentType::commit;
    if (!may_lead || is_reconnectable_ || outlet_.is_shared()) {
        return fail(fmt::format("no call may be chained to this {}", verb_->name));
    }
    is_chained_ = true;
    outlet_.note_chain(true);
    hold_up_ = outlet_.hold_up();
    return {};
}

void Conversation::end_link_of_chain(bool has_succeeded) {
    if (std::exchange(is_chained_, false)) {
        is_skipping_ = !has_succeeded;
        outlet_.note_chain(false);
        hold_up_.reset();
    }
}

}  // namespace quoin::channel
