// Carries out a command on a queue manager. Engine thread only.
#pragma once

#include <vector>

#include "admin/command.hpp"
#include "admin/context.hpp"
#include "engine/trigger_finding.hpp"

namespace quoin::admin {

struct ShownAttribute {
    const objects::Attribute* attribute;
    /// Stars, for a secret that is not blank.
    objects::Value value;
};

/// The attributes of one object that a display asked for, in the table's order.
using ShownObject = std::vector<ShownAttribute>;

/// What a command found. Only those that display find anything.
struct Shown {
    std::vector<ShownObject> objects;
    std::vector<engine::TriggerFinding> trigger_findings;
};

/// Validates the command and runs it. A change is not yet durable: report the result from the queue
/// manager's `when_durable`.
Attempt<Shown> execute(const Context& context, const Command& command);

}  // namespace quoin::admin
