// Finds the files that a key repository's name stands for, and reads them. These block.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace quoin::tls {

struct KeyFile {
    std::filesystem::path path;
    std::string content;
};

/// At least one. `repository` is a file, a file's name without its suffix, or a folder.
Result<std::vector<KeyFile>> read_key_files(const std::filesystem::path& repository);

/// Whether the name stands for anything, of any use or none.
bool has_files(const std::filesystem::path& repository);

}  // namespace quoin::tls
