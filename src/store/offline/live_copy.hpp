// Copies a store that another process may be using, without that process's help.
//
// The log only grows, so its past is all that a copy needs. This one fixes a moment by keeping the
// manifest and the last segment in memory, recovers from that as if the power had failed then, and
// writes what it finds into a new store. Pins keep the older segments as they are. It blocks.
#pragma once

#include "base/result.hpp"
#include "store/disk.hpp"
#include "store/posix_disk.hpp"

namespace quoin::store {

/// `pins` starts on every segment of `from`, and each is released as soon as it can be. The copy
/// holds all that was durable when the call began.
Result<void> copy_live_store(Disk& from, Pins& pins, Disk& to);

}  // namespace quoin::store
