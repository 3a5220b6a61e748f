// Passes a descriptor over a Unix socket, with one byte that says whether there is one.
#pragma once

#include "base/result.hpp"

namespace quoin::passage {

/// `descriptor` may be -1, for none. It stays the caller's.
Result<void> hand_over(int socket, int descriptor);

/// Waits as long as the socket's own timeout. Gives a descriptor that the caller owns, or -1.
Result<int> take_over(int socket);

}  // namespace quoin::passage
