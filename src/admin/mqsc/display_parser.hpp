// Reads what follows DISPLAY and its noun: the attributes to show, and which objects. Pure.
#pragma once

#include "admin/command.hpp"
#include "admin/mqsc/parameters.hpp"

namespace quoin::admin::mqsc {

Display parse_display(Subject subject, Parameters& parameters);

}  // namespace quoin::admin::mqsc
