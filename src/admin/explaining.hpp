// Takes an imagined application through the checks that a real one meets. Engine thread only.
#pragma once

#include "admin/execute.hpp"

namespace quoin::admin {

/// The answer is a finding for each check, as far as the application would get.
void explain_access(engine::QueueManager& queue_manager, const ExplainAccess& question,
                    Callback<Attempt<Shown>> done);

}  // namespace quoin::admin
