// The grammar of a configuration file. It does no I/O and keeps no state, so any thread may call
// it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "kit/settings.hpp"

namespace quoin::kit {

inline constexpr std::size_t max_file_size = std::size_t{1024} * 1024;

/// A fault holds no text from the file. A login that is misspelt, wrapped or run into another entry
/// can lie anywhere, so no part of any line is known to be safe to repeat.
struct Fault {
    std::string problem;
    /// One of `keywords()`, or empty.
    std::string_view keyword;
    /// From 1, or 0 for the whole file. Columns count characters.
    std::int32_t line = 0;
    std::int32_t column = 0;
};

/// Reads a file's bytes, up to the first fault.
tl::expected<Settings, Fault> parse_settings(std::string_view bytes);

}  // namespace quoin::kit
