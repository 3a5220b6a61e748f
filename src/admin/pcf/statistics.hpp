// MQCMD_RESET_Q_STATS, which MQSC cannot spell. Engine thread only.
#pragma once

#include "admin/execute.hpp"

namespace quoin::admin::pcf {

/// Shows the statistics of the local queues that `queues` finds, and starts them afresh. It takes
/// authority to display each, and to change it.
void reset_statistics(const Context& context, const Display& queues, Callback<Attempt<Shown>> done);

}  // namespace quoin::admin::pcf
