// The file `users` in a queue manager's folder, and the developer users' passwords on their way to
// it from the environment. These block.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "base/result.hpp"
#include "login/checker.hpp"
#include "login/users.hpp"

namespace quoin::server {

/// Where the queue manager in this folder has its passwords checked, and its groups found.
login::Checker::Sources password_sources(const std::filesystem::path& folder, bool is_isolated);

Result<login::Users> read_users(const std::filesystem::path& folder);

/// Reads, changes and replaces the file, while any other process that would do so waits. Nothing is
/// written if `change` fails or changes nothing.
Result<void> change_users(const std::filesystem::path& folder,
                          absl::FunctionRef<Result<void>(login::Users&)> change);

struct Password {
    std::string user;
    std::string text;
};

/// Reads MQ_APP_PASSWORD and MQ_ADMIN_PASSWORD, and wipes them from the environment. Call it before
/// any thread is started.
std::vector<Password> take_developer_passwords();

/// Other users stay as they are. If no password is new, nothing is written.
Result<void> store_passwords(const std::filesystem::path& folder,
                             std::span<const Password> passwords);

}  // namespace quoin::server
