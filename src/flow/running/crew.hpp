// What the threads of one running flow share.
#pragma once

#include "flow/running/flow_log.hpp"
#include "flow/running/link.hpp"
#include "flow/running/recollections.hpp"
#include "flow/running/round.hpp"
#include "flow/web/reception.hpp"
#include "kit/stop_signals.hpp"

namespace quoin::flow {

struct Crew {
    const QueueManagerChoice& queue_manager;
    const kit::StopSignals& stop;
    FlowLog& log;
    Rounds& rounds;
    /// Null without an entrance.
    Desk* desk;
    Recollections recollections = {};
};

}  // namespace quoin::flow
