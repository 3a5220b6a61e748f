// The rules that concern a whole definition, and not one value. Pure.
#pragma once

#include <span>
#include <vector>

#include "admin/command.hpp"
#include "objects/definition.hpp"

namespace quoin::admin {

/// Refuses a definition in which two attributes say the same thing in two ways.
Attempt<void> check_rivals(const objects::Definition& definition);

/// Refuses a new channel that is told its partner or queue neither by `pattern` nor by the command.
Attempt<void> check_required(const objects::Definition& pattern,
                             std::span<const Assignment> assignments);

/// The command's assignments, with each list as it is to be after any adding or removing.
Attempt<std::vector<Assignment>> with_whole_lists(const objects::Definition& existing,
                                                  const Alter& alter);

}  // namespace quoin::admin
