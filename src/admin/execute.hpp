// Carries out a command on a queue manager. Engine thread only.
#pragma once

#include <vector>

#include "admin/command.hpp"

namespace quoin::engine {
class QueueManager;
}

namespace quoin::admin {

struct ShownAttribute {
    const objects::Attribute* attribute;
    /// Stars, for a secret that is not blank.
    objects::Value value;
};

/// The attributes of one object that a display asked for, in the table's order.
using ShownObject = std::vector<ShownAttribute>;

/// Validates the command and runs it. Only a display returns objects. A change is not yet durable:
/// report the result from the queue manager's `when_durable`.
Attempt<std::vector<ShownObject>> execute(engine::QueueManager& queue_manager,
                                          const Command& command);

}  // namespace quoin::admin
