// The header ibm-mq-usr, such as `size;5;short,colour;"red, or \"rose\"";string`. Pure.
#pragma once

#include <string>
#include <string_view>

#include "message/properties.hpp"
#include "rest/problem.hpp"

namespace quoin::rest {

Checked<void> read_user_properties(std::string_view header, message::PropertySet& properties);

/// Those of the usr folder that have one of JMS's types. Empty if there are none.
std::string write_user_properties(const message::PropertySet& properties);

}  // namespace quoin::rest
