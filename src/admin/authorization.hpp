// What each command needs of whoever asks for it. Engine thread only.
#pragma once

#include "admin/execute.hpp"

namespace quoin::admin {

/// Fails with `not_authorized`, and logs why, unless the requester may run the command. It needs
/// nothing of an object that does not exist, since the command then fails anyway.
Attempt<void> authorize(const Context& context, const Command& command);

/// Takes out of a display the objects that the requester may not see, and notes each as withheld
/// unless the display has a filter. Call it before judging that nothing was found.
void withhold_forbidden(const Context& context, const Command& command, Shown& shown);

/// For an object that a DEFINE has just added.
void reward_creator(const Context& context, const Subject& subject);

}  // namespace quoin::admin
