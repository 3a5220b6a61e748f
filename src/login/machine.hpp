// What this machine's name services know of accounts and hosts. These block. Any thread.
#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"

namespace quoin::login {

/// The name of the account that runs this process, or else its number.
std::string own_account();

/// Empty if there is no such account.
Result<std::vector<std::string>> groups_of_account(const std::string& user);

/// Empty unless the address has a name, and that name has the address. Whoever owns an address
/// chooses its name, so that alone proves nothing.
std::string confirmed_host_name(const std::string& address);

}  // namespace quoin::login
