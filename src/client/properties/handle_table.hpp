// The message handles of one connection, or those of none. Any thread may use a table.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include <cmqc.h>

#include "base/result.hpp"

namespace quoin::client {

struct MessageHandle;

/// Lets other calls use the handle again.
struct ReleaseHandle {
    std::shared_ptr<MessageHandle> owner;

    void operator()(MessageHandle* handle) const;
};

/// The sole use of a handle, for one call.
using HeldHandle = std::unique_ptr<MessageHandle, ReleaseHandle>;

class MessageHandleTable {
public:
    /// Of MQHC_UNASSOCIATED_HCONN. Every table also finds the handles in this one.
    static MessageHandleTable& unassociated();

    MQHMSG create(bool validates_names);

    /// Refusals: 2460, 2499.
    Outcome<HeldHandle> hold(MQHMSG number);

    Outcome<void> erase(MQHMSG number);

private:
    std::shared_ptr<MessageHandle> find(MQHMSG number);

    std::mutex mutex_;
    std::map<MQHMSG, std::shared_ptr<MessageHandle>> handles_;
};

}  // namespace quoin::client
