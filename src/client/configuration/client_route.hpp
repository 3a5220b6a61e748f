// Finds the channels by which a client may connect. docs/connecting.md has the rules.
#pragma once

#include <optional>

#include "client/conversation.hpp"

namespace quoin::client {

/// Empty if nothing names a channel or a table.
Outcome<std::optional<Route>> client_route(QueueManagerName queue_manager,
                                           const Versioned<MQCNO>& options);

/// Under MQCNO_CD_FOR_OUTPUT_ONLY, tells the application which channel it got.
void report_channel(const ClientChannel& channel, const Versioned<MQCNO>& options);

}  // namespace quoin::client
