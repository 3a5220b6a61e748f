// A workload's message in the form in which its flow takes it.
#pragma once

#include "flow/flow.hpp"
#include "sizing/measuring/workload.hpp"

namespace quoin::sizing {

inline constexpr const char* senders_reply_queue = "MEASURE.REPLIES";

flow::Message message_for(const flow::Flow& flow, const Workload& workload);

// These require a flow with an entrance.

http::Request request_for(const flow::Flow& flow, const Workload& workload);

/// The call that brings that request and message to the running flow.
flow::WebRequest call_of(const flow::Flow& flow, const http::Request& request,
                         const flow::Message& message);

}  // namespace quoin::sizing
