// Looks up users and hosts, which may be slow and so is done elsewhere. Engine thread only.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/callback.hpp"
#include "security/identity.hpp"
#include "security/login_rules.hpp"

namespace quoin::security {

/// The name of the user, and of the group, that have every authority.
inline constexpr std::string_view administrator_name = "mqm";

/// In both calls `done` runs later and never within the call, and only if the request is still
/// kept.
class Accounts {
public:
    virtual ~Accounts() = default;

    /// The name of the account that runs the queue manager.
    [[nodiscard]] virtual std::string_view owner() const = 0;

    /// Finds the user's groups. If a source of them fails, that is logged and the rest are given.
    [[nodiscard]] virtual Request find_groups(std::string user, const LoginRules& rules,
                                              Callback<std::vector<std::string>> done) = 0;

    /// Finds the name of the host at an IP address. It is empty unless it leads back there.
    [[nodiscard]] virtual Request find_host_name(std::string address,
                                                 Callback<std::string> done) = 0;
};

/// Gives the user with its groups, and whether it is an administrator. Without `accounts` nobody is
/// in any group, and `done` runs at once.
[[nodiscard]] Request identify(Accounts* accounts, const LoginRules& rules, std::string user,
                               Callback<Identity> done);

}  // namespace quoin::security
