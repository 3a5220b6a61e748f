// Starts and stops listeners, services, channels and connections. Engine thread only.
#pragma once

#include "admin/execute.hpp"

namespace quoin::admin {

Attempt<Shown> carry_out(const Context& context, const Control& control);

}  // namespace quoin::admin
