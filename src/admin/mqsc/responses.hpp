// What runmqsc prints for a command, with the message ids and the layout that scripts parse. Pure.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "admin/command.hpp"
#include "admin/execute.hpp"
#include "admin/mqsc.hpp"
#include "admin/mqsc/syntax_error.hpp"

namespace quoin::admin::mqsc {

/// For a command that succeeded.
Response respond_to(const Command& command, const Shown& shown);

Response respond_to(const Failure& failure);

/// `text` is the command that the error points into.
Response respond_to(const SyntaxError& error, std::string_view text);

/// The lines of a display: two items to a line where they fit.
std::string two_columns(std::span<const std::string> items);

}  // namespace quoin::admin::mqsc
