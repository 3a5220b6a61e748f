// Puts what a job has made, and decides whose fault a refusal is: the message's, which throws
// Failure, or not, which throws Outage.
#pragma once

#include "flow/running/link.hpp"
#include "flow/running/state.hpp"

namespace quoin::flow {

void dispatch(Link& link, const Put& put);
void dispatch(Link& link, const Publication& publication);

/// Puts the requests of a round, and its state.
void dispatch(Link& link, const Pause& pause, const Round& round, State state);

/// Puts a message to the flow's error queue, with its cause. It throws only Outage.
void dispatch_error(Link& link, const Flow& flow, const Message& message, const Failure& failure);

}  // namespace quoin::flow
