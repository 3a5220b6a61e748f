// How many I/O threads a queue manager has.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/result.hpp"

namespace quoin::server::io {

inline constexpr std::size_t most_threads = 32;

Result<std::size_t> parse_thread_count(std::string_view text);

/// `quota` is the content of a control group's cpu.max, or empty.
std::size_t usual_thread_count(std::size_t cores, std::string_view quota);

/// What was chosen, or else QUOIN_IO_THREADS, or else the usual for this process's share of cores.
Result<std::size_t> thread_count(std::optional<std::size_t> chosen);

}  // namespace quoin::server::io
