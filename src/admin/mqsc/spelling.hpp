// How MQSC writes values, in a display and in a command. Pure.
#pragma once

#include <string>
#include <string_view>

#include "admin/execute.hpp"

namespace quoin::admin::mqsc {

/// An application can put any bytes in an attribute, and they must not pass for lines of their own.
std::string without_controls(std::string text, char stand_in);

/// In single quotes, so that a command takes it as it is. An empty text is `' '`.
std::string in_quotes(std::string_view text);

/// Without quotes, and empty if it is blank.
std::string displayed_value(const ShownAttribute& shown);

/// `KEYWORD(value)`, or a flag, as a display shows it.
std::string as_displayed(const ShownAttribute& shown);

/// The same as a command takes it.
std::string as_parameter(const ShownAttribute& shown);

}  // namespace quoin::admin::mqsc
