// What an administrator can do to subscriptions, and see of them and of topics. See QueueManager
// for the contracts.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/core.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::engine {

/// False for SYSTEM.DEFAULT.SUB, which is only an object in the directory.
bool is_subscription(objects::Family family, std::string_view name);

Outcome<void> define_subscription(Core& core, objects::Definition definition, DefineMode mode);
Outcome<void> remove_subscription(Core& core, std::string_view name);
Outcome<void> clear_retained(Core& core, std::string_view pattern);

std::optional<objects::Definition> describe_subscription_status(const Core& core,
                                                                std::string_view name);

/// Their definitions or their statuses, as `family` says.
std::vector<objects::Definition> describe_subscriptions(const Core& core, objects::Family family,
                                                        std::string_view prefix);

/// The topics that match, and the subscribers and publishers at each.
std::vector<objects::Definition> describe_topics(const Core& core, std::string_view pattern);

}  // namespace quoin::engine
