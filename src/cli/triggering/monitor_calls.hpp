// The MQI calls that a trigger monitor makes. Only the session's thread may make them.
#pragma once

#include <string>
#include <string_view>

#include "cli/messaging/session.hpp"
#include "cli/triggering/invocation.hpp"

namespace quoin::cli {

struct Received {
    MQMD descriptor;
    std::string body;
};

/// Gets a whole message under syncpoint, however long it is.
Outcome<Received> receive(const OpenQueue& queue, MQLONG wait_interval);

Outcome<Process> inquire_process(const Session& session, std::string_view name);

/// The name in a local queue's PROCESS.
Outcome<std::string> inquire_process_name(const Session& session, std::string_view queue);

/// Triggers a queue if it meets the conditions, once any NOTRIGGER that a DEPTH trigger set is
/// undone.
void nudge(const Session& session, std::string_view queue);

/// Puts a message from `queue` to the queue manager's DEADQ, under syncpoint. `reason` is an MQFB_
/// code. Returns the name of that queue.
Outcome<std::string> dead_letter(const OpenQueue& queue, const Received& message, MQLONG reason);

}  // namespace quoin::cli
