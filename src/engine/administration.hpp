// The rules for changing objects that applications may be using. See QueueManager for each one's
// contract.
#pragma once

#include "engine/core.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::engine {

/// The caller runs the wakeups.
Outcome<void> define_object(Core& core, objects::Definition definition, DefineOptions options);

Outcome<void> remove_object(Core& core, objects::Family family, std::string_view name, Purge purge,
                            AuthorityRecords records);
Outcome<void> clear_queue(Core& core, std::string_view name);

}  // namespace quoin::engine
