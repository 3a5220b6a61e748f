// Carries out a command on a queue manager. Engine thread only.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "admin/command.hpp"
#include "admin/context.hpp"
#include "base/callback.hpp"
#include "engine/trigger_finding.hpp"
#include "security/authorization.hpp"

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
    std::vector<security::Finding> findings;
    /// One for each object that was found, and that the requester may not display.
    std::vector<Failure> withheld;
    /// The channel authentication records that are shown have no effect at present.
    bool are_rules_disabled = false;
    /// Who a channel would run as, if no record applies to it.
    std::optional<std::string> channel_user = {};
    /// Lines for a person, to follow the command's message.
    std::vector<std::string> remarks = {};
};

/// Validates the command, checks the requester's authority, and runs it. `done` runs at once,
/// unless something must be looked up. A change is not yet durable then: report the result from the
/// queue manager's `when_durable`. The command and the requester need not outlive the call.
void execute(const Context& context, const Command& command, Callback<Attempt<Shown>> done);

}  // namespace quoin::admin
