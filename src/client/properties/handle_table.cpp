#include "client/properties/handle_table.hpp"

#include <pthread.h>

#include "client/properties/message_handle.hpp"

namespace quoin::client {

void ReleaseHandle::operator()(MessageHandle* handle) const {
    handle->is_in_use = false;
}

MessageHandleTable& MessageHandleTable::unassociated() {
    // Never destroyed, because exit handlers may still make calls.
    static MessageHandleTable& table = []() -> MessageHandleTable& {
        auto* made = new MessageHandleTable;
        const auto unlock = [] { unassociated().mutex_.unlock(); };
        pthread_atfork([] { unassociated().mutex_.lock(); }, unlock, unlock);
        return *made;
    }();
    return table;
}

MQHMSG MessageHandleTable::create(bool validates_names) {
    // No number is used twice, so a stale handle, or another connection's, is refused.
    static std::atomic<MQHMSG> latest = 0;
    const MQHMSG number = ++latest;
    auto handle = std::make_shared<MessageHandle>();
    handle->validates_names = validates_names;
    const std::scoped_lock lock{mutex_};
    handles_.emplace(number, std::move(handle));
    return number;
}

Outcome<HeldHandle> MessageHandleTable::hold(MQHMSG number) {
    std::shared_ptr<MessageHandle> handle = find(number);
    handle = handle ? handle : unassociated().find(number);
    if (!handle) {
        return refuse(Reason::hmsg_error,
                      std::to_string(number) + " is not a message handle of this connection");
    }
    if (handle->is_in_use.exchange(true)) {
        return refuse(Reason::msg_handle_in_use, "another call is using the message handle");
    }
    return HeldHandle{handle.get(), ReleaseHandle{handle}};
}

Outcome<void> MessageHandleTable::erase(MQHMSG number) {
    return hold(number).map([&](const HeldHandle& /*held*/) {
        for (MessageHandleTable* table : {this, &unassociated()}) {
            const std::scoped_lock lock{table->mutex_};
            table->handles_.erase(number);
        }
    });
}

std::shared_ptr<MessageHandle> MessageHandleTable::find(MQHMSG number) {
    const std::scoped_lock lock{mutex_};
    const auto found = handles_.find(number);
    return found == handles_.end() ? nullptr : found->second;
}

}  // namespace quoin::client
