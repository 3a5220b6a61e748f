// One message through a flow, with no queue manager, network or log: `quoin flow test`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "flow/flow.hpp"

namespace quoin::flow {

/// The bodies with which back ends answer, by queue or by the start of a URL. A queue that is not
/// here stays silent, so that the step times out.
using BackEnds = std::map<std::string, std::string>;

struct Trial {
    /// In order, through every pause.
    std::vector<Effect> effects;
    std::vector<WebRequest> calls;
    /// If the message would go to the error queue. The effects are then those that were committed
    /// before, and those of `on_error`.
    std::optional<Failure> failure;
    /// What a caller at the flow's entrance would get.
    std::optional<http::Response> response;
};

/// For a flow with an entrance, the message's body is that of `request`.
Trial try_flow(const Flow& flow, Message message, const http::Request& request,
               const BackEnds& back_ends);

}  // namespace quoin::flow
