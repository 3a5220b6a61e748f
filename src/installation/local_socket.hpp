// A queue manager's Unix socket. These work however long the folder's path is. Any thread may call
// them, and the caller owns the descriptors, which are closed on exec.
#pragma once

#include <filesystem>
#include <system_error>

#include <tl/expected.hpp>

namespace quoin::installation {

std::filesystem::path socket_path(const std::filesystem::path& folder);

/// A listening, blocking socket. It replaces one that an earlier server left, so hold the folder's
/// lock first. The folder's permissions alone decide who can connect.
tl::expected<int, std::error_code> listen_locally(const std::filesystem::path& folder);

/// A connected, blocking socket.
tl::expected<int, std::error_code> connect_locally(const std::filesystem::path& folder);

}  // namespace quoin::installation
