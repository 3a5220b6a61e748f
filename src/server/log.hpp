// The operator's log. An entry is one line, whatever its text holds. A log that cannot be written
// loses entries, and says how many once it can; it never stops the queue manager.
//
// The server owns it. Engine thread only.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "base/diagnostics.hpp"
#include "server/log_format.hpp"

namespace quoin::server {

/// The exit code after Diagnostics::fatal.
inline constexpr int fatal_exit_code = 71;

/// A log file is set aside at this size, and the two before it are kept.
inline constexpr std::size_t log_file_bytes = 4 * 1024 * 1024;

struct LogStyle {
    LogFormat format = LogFormat::text;
    /// Each JSON entry names it.
    std::string queue_manager = {};
};

std::unique_ptr<Diagnostics> log_to_descriptor(int descriptor, const LogStyle& style = {});
std::unique_ptr<Diagnostics> log_to_file(const std::filesystem::path& path,
                                         const LogStyle& style = {});

/// Where a queue manager that runs in the background logs.
std::filesystem::path log_path(const std::filesystem::path& folder);

}  // namespace quoin::server
