// How the log's entries are written.
#pragma once

#include <string_view>

#include "base/result.hpp"

namespace quoin::server {

enum class LogFormat : bool { text, json };

/// In either case of letters.
Result<LogFormat> log_format_named(std::string_view name);

}  // namespace quoin::server
