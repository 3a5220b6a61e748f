// What a report says about where and when it was measured.
#pragma once

#include <filesystem>
#include <string>

#include "sizing/report.hpp"

namespace quoin::sizing {

/// Its cores are those on which this process may run.
Machine this_machine();

/// In ISO 8601.
std::string today();

/// Whether the folder's file system has no disk, so that persistence would cost next to nothing.
bool is_in_memory(const std::filesystem::path& folder);

}  // namespace quoin::sizing
