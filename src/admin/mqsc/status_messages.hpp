// The first line of the answer to a status display, a START or a STOP that has succeeded. Pure.
#pragma once

#include <string_view>

#include "admin/command.hpp"

namespace quoin::admin::mqsc {

/// Empty for a family that is not one of admin/status/'s.
std::string_view status_heading(objects::Family family);

std::string_view acceptance_of(const Control& control);
std::string_view acceptance_of(const TendCluster& command);

}  // namespace quoin::admin::mqsc
