// Lets a tool finish its unit of work, and say how far it got, when it is asked to stop.
#pragma once

namespace quoin::cli {

/// From now on the first SIGINT, SIGTERM or SIGHUP is only noted. The same signal again ends the
/// process.
void note_interruptions();

bool was_interrupted();

/// Waits until a read would not. False if there is nothing to read, and an interruption is noted.
bool await_input(int descriptor);

}  // namespace quoin::cli
