// The developer users' passwords, on their way from the environment to the file `users`.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace quoin::server {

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
