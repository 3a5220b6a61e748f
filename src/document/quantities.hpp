// Sizes in bytes and lengths of time, as people write them. For any thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace quoin::document {

/// Such as `256`, `256b`, `2 kB`, `2K`, `2KiB` or `1.5MB`, in any letter case. As in MQ's own
/// reports, a kB is 1,024 bytes and an MB is 1,024 of those.
Result<std::size_t> parse_size(std::string_view text);

/// `256 B`, `2 kB` or `2 MB`, in the largest unit that gives a whole number.
std::string size_text(std::size_t bytes);

/// Such as `500ms`, `1.5 s`, `2min`, `1h` or `7 days`. It needs its unit, and is from 1 ms to 30
/// days.
Result<std::chrono::milliseconds> parse_duration(std::string_view text);

}  // namespace quoin::document
