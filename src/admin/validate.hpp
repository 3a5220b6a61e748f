// The rules that a command must obey on any queue manager. Pure.
#pragma once

#include "admin/command.hpp"

namespace quoin::admin {

/// Checks names, lengths and ranges, and that each assigned attribute may be set.
Attempt<void> validate(const Command& command);

}  // namespace quoin::admin
