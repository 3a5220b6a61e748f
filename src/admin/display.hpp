// DISPLAY, of everything but what status/ has. Engine thread only.
#pragma once

#include <vector>

#include "admin/execute.hpp"
#include "objects/definition.hpp"

namespace quoin::admin {

/// Those of the subject's family that have its name, which may be generic, or its identifier.
std::vector<objects::Definition> objects_named(const Context& context, const Subject& subject);

Attempt<Shown> display_objects(const Context& context, const Display& display);

/// SUBTYPE(ALL): has a display of subscriptions show other members' proxies too.
void include_proxies(Display& display);

}  // namespace quoin::admin
