// Where a workload's message goes in, and all that must come out for it, as a trial of the flow
// shows. So the load generator knows nothing of patterns, and treats a user's flow as it does them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flow/flow.hpp"
#include "sizing/measuring/workload.hpp"

namespace quoin::sizing {

/// The private queue manager on which flows are measured.
inline constexpr const char* measuring_queue_manager = "MEASURE";

/// A queue to which the flow puts these bodies for each message.
struct Outlet {
    std::string queue;
    /// One is unset if anything will do.
    std::vector<std::optional<std::string>> bodies = {};
};

struct BackEnd {
    Outlet requests;
    std::string answer;
};

struct WebVisit {
    flow::WebRequest request;
    int status;
    std::string response;
};

struct Itinerary {
    /// Unless there is a visit, the message is put to the queue.
    std::optional<WebVisit> visit;
    std::string input_queue;
    kit::Message message;

    std::vector<BackEnd> back_ends;
    std::vector<Outlet> outlets;
    /// It may be empty.
    std::string error_queue;
    bool is_persistent = false;

    /// MQSC for before the flow starts, and for after it has ended.
    std::vector<std::string> preparations;
    std::vector<std::string> removals;
};

/// An error says why this message cannot be measured, as when the flow would fail it.
Result<Itinerary> plan_itinerary(const flow::Flow& flow, const Workload& workload);

}  // namespace quoin::sizing
