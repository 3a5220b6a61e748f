// Small files that are read or written whole. These block. Any thread may call them.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace quoin::server {

inline constexpr std::size_t max_file_mebibytes = 64;

/// Also reads a pipe, such as a shell's `<(command)`.
Result<std::string> read_file(const std::filesystem::path& path);

/// The same, but a file that does not exist is empty.
Result<std::string> read_file_if_present(const std::filesystem::path& path);

/// After a crash the file has either its old contents or these. Only its owner may read it.
Result<void> replace_file(const std::filesystem::path& path, std::string_view contents,
                          std::optional<uid_t> owner = std::nullopt);

/// Makes the names in a folder durable.
Result<void> sync_folder(const std::filesystem::path& folder);

/// Makes a new folder's own name durable, and the names of the folders that lead to it.
void sync_path_to(const std::filesystem::path& folder);

/// True unless it is certain that nothing has this name.
bool may_exist(const std::filesystem::path& path);

}  // namespace quoin::server
