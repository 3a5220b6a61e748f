// Lets a tool finish its unit of work, and say how far it got, when it is asked to stop.
#pragma once

namespace quoin::cli {

/// From now on the first SIGINT, SIGTERM or SIGHUP is only noted, and fails a read that it meets.
/// The same signal again ends the process.
void note_interruptions();

bool was_interrupted();

}  // namespace quoin::cli
