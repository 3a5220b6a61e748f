// Whether a channel asks for a protection that Quoin lacks, such as an exit. It only decides.
#pragma once

#include "channel/negotiation.hpp"

namespace quoin::channel {

/// To start without a protection that the administrator has asked for would hide its absence.
tl::expected<void, Ending> check_protection(const objects::Definition& channel);

}  // namespace quoin::channel
