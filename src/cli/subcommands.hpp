// Every subcommand of `quoin`. Each has a file of its own name here, and a place in main.cpp.
#pragma once

#include <memory>

#include "cli/frame/subcommand.hpp"

namespace quoin::cli {

// The life of a queue manager.

// Messages and definitions.

}  // namespace quoin::cli
