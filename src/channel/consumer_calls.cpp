// A conversation's part in pushing messages. The rest is the Pusher's.

#include "channel/conversation.hpp"
#include "channel/get_request.hpp"
#include "channel/pusher.hpp"

namespace quoin::channel {
namespace {

/// IBM's client says so once it has restored its handles. Nothing here waits for that.
bool tells_of_reconnection(const wire::Segment& segment) {
    constexpr wire::Notification::Code reconnected{17};
    return segment.header.type == wire::SegmentType::notification &&
           segment.reader().read<wire::Notification>().code == reconnected;
}

}  // namespace

Result<void> Conversation::pass_to_pusher(const wire::Segment& segment) {
    if (!is_connected()) {
        return fail("a consumer's flow arrived on a conversation that is not connected");
    }
    if (tells_of_reconnection(segment)) {
        return {};
    }
    if (!pusher_) {
        pusher_ = std::make_unique<Pusher>(outlet_, *connection_, busy_, describe());
        if (is_reconnectable_) {
            pusher_->hide_restarts();
        }
    }
    return pusher_->receive(segment);
}

bool Conversation::is_listening() const {
    return busy_ || (pusher_ && pusher_->is_awaited());
}

void Conversation::become_idle() {
    busy_ = false;
    if (pusher_) {
        pusher_->resume_soon();
    }
}

void Conversation::forget_consumer() {
    if (pusher_) {
        pusher_->forget(handle_);
    }
}

void Conversation::check_consumer(Call& call) {
    auto fields = call.fields.read<wire::ConsumerCheck>();
    if (!call.fields.ok()) {
        return;
    }
    if (fields.fails_if_quiescing != 0 && connection_->is_quiescing()) {
        answer(wire::Nothing{},
               {Reason::q_mgr_quiescing, "the queue manager has been asked to end"});
    } else if (fields.get) {
        fields.get->options.options = Pusher::first_options(fields.get->options.options);
        answer(connection_->check_get(engine::HandleId{handle_},
                                      channel::request_for(*fields.get, outlet_)));
    } else {
        answer(wire::Nothing{});
    }
}

}  // namespace quoin::channel
