// Reads a text file as people really save it. For any thread.
#pragma once

#include <cstddef>
#include <string>

#include "base/result.hpp"

namespace quoin::document {

/// In UTF-8, also if it was UTF-16, and without a byte order mark. Every line ends in LF alone.
/// The path `-` means standard input. More than `limit` bytes are an error. An error names the
/// file.
Result<std::string> read_text_file(const std::string& path, std::size_t limit);

/// The same, with every byte as it is.
Result<std::string> read_file(const std::string& path, std::size_t limit);

}  // namespace quoin::document
