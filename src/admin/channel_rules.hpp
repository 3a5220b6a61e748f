// Carries out the commands about channel authentication records. Engine thread only.
#pragma once

#include "admin/execute.hpp"
#include "objects/definition.hpp"

namespace quoin::admin {

// channel_rule_checks.cpp: the faults that need no queue manager.
Attempt<void> validate_rule_command(const SetChannelRule& command);
Attempt<void> validate_rule_command(const DisplayChannelRules& command);
Attempt<void> validate_rule_command(const CheckChannelRules& command);

/// The record that a command's parameters make up. They have the right types.
objects::Definition rule_definition(std::string_view profile, std::int32_t type,
                                    const std::vector<Assignment>& assignments);

/// The most entries in USERLIST or ADDRLIST.
Attempt<void> check_list_length(objects::Selector selector, std::size_t length);

// These take commands that have passed the checks above.
Attempt<Shown> set_rule(engine::QueueManager& queue_manager, const SetChannelRule& command);
Attempt<Shown> display_rules(const engine::QueueManager& queue_manager,
                             const DisplayChannelRules& command);
void check_rules(const engine::QueueManager& queue_manager, const CheckChannelRules& command,
                 Callback<Attempt<Shown>> done);

}  // namespace quoin::admin
