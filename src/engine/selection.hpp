// Which message a get should have, and which further segments with it.
#pragma once

#include <absl/container/inlined_vector.h>

#include "engine/core.hpp"
#include "engine/handle.hpp"

namespace quoin::engine {

/// Empty if there is nothing to get. More than one only for MQGMO_COMPLETE_MSG.
using Selection = absl::InlinedVector<const store::Message*, 1>;

/// Checks the request's match options, and its other options against where the handle stands.
Outcome<Filter> filter_for(const Core& core, const Handle& handle, const GetRequest& request);

/// Removes the expired messages that it meets, and changes nothing else that an application sees.
Outcome<Selection> select(Core& core, const Handle& handle, GetOptions options,
                          const Filter& filter);

/// Whether `select` has stopped at a message that the handle's selector has yet to examine.
bool is_unexamined(const Handle& handle, GetOptions options, const Selection& selection);

}  // namespace quoin::engine
