// Where this program runs. Any thread may call them.
#pragma once

#include <filesystem>
#include <string>

namespace quoin::installation {

std::string host_name();

/// The folder that holds `bin`.
std::filesystem::path prefix();

}  // namespace quoin::installation
