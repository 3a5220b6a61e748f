// What Quoin's own tools can do with a connection beyond the MQI. It is part of the static library
// `quoin_client`, and libmqm does not export it. Any thread that may use the handle may call these.
//
// A refusal has a reason such as 2018, 2009, or 2298 from a server that is not Quoin.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <cmqc.h>

#include "base/result.hpp"
#include "base/xa.hpp"
#include "wire/administration.hpp"

namespace quoin::client {

/// Runs one MQSC command, whose continuation lines have been joined. It may be 1 MiB long.
Outcome<wire::CommandResponse> run_command(MQHCONN connection, std::string_view command);

/// Returns once the queue manager has heard; it stops later. Local connections only. Disconnect
/// afterwards, because a quiescing queue manager waits for this connection too.
Outcome<void> request_stop(MQHCONN connection, wire::StopMode mode);

/// A description of the running queue manager.
Outcome<std::string> server_status(MQHCONN connection);

/// Every branch of a global transaction, oldest first. Local connections only.
Outcome<std::vector<BranchSummary>> list_transactions(MQHCONN connection);

struct ResolutionVerdict {
    /// `ok`, `unknown_xid`, or `out_of_turn` if the branch's state does not allow it.
    XaCode code;
    std::string explanation;
};

/// Local connections only.
Outcome<ResolutionVerdict> resolve_transaction(MQHCONN connection, std::uint64_t number,
                                               Resolution resolution);

/// Why this thread's latest MQI call failed, in the queue manager's words or the library's. Empty
/// if it did not fail, or if the reason code says it all.
std::string last_explanation();

}  // namespace quoin::client
