// MQINQ and MQSET, which work from the table of attributes.
#pragma once

#include "engine/connection_state.hpp"

namespace quoin::engine {

Outcome<Inquired> inquire_attributes(const Core& core, const Handle& handle,
                                     const InquireRequest& request);

/// Sets all of the attributes or none. The caller runs the wakeups.
Outcome<void> set_attributes(Core& core, const Handle& handle, const SetRequest& request);

}  // namespace quoin::engine
