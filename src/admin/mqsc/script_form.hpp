// Spells what a display found as the commands that would make it again. Engine thread only.
#pragma once

#include <string>

#include "admin/execute.hpp"
#include "admin/mqsc/parser.hpp"

namespace quoin::admin::mqsc {

/// Nothing in it depends on the time, so equal definitions give equal text. It holds no secret, and
/// leaves out what only applications make, such as temporary queues.
std::string as_script(const engine::QueueManager& queue_manager, const Shown& shown, Form form);

}  // namespace quoin::admin::mqsc
