// Asks PAM about a password. It blocks for as long as the site's modules do. One thread at a time.
#pragma once

#include <filesystem>
#include <string>

#include "base/result.hpp"
#include "security/identity.hpp"

namespace quoin::login {

/// Runs the `auth` and `account` stacks of the service `quoin`. Its file is taken from `folder` if
/// that exists, and otherwise from the system's own. `host` is empty for a local program.
Result<void> check_with_pam(const security::Credentials& credentials, const std::string& host,
                            const std::filesystem::path& folder);

}  // namespace quoin::login
