// The first line of the answer to a command, with the number that scripts look for. Pure.
#pragma once

#include <string>
#include <string_view>

#include "admin/command.hpp"

namespace quoin::admin::mqsc {

/// For one that has succeeded.
std::string_view message_of(const Command& command);
std::string message_of(const Failure& failure);

}  // namespace quoin::admin::mqsc
