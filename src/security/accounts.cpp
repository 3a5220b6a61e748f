#include "security/accounts.hpp"

#include <algorithm>
#include <utility>

namespace quoin::security {

Request identify(Accounts* accounts, const LoginRules& rules, std::string user,
                 Callback<Identity> done) {
    auto conclude = [user, done = std::move(done)](std::vector<std::string> groups) mutable {
        const bool is_administrator =
            user == administrator_name || std::ranges::count(groups, administrator_name) > 0;
        done({.user = std::move(user),
              .groups = std::move(groups),
              .is_administrator = is_administrator});
    };
    if (accounts == nullptr) {
        conclude({});
        return {};
    }
    return accounts->find_groups(std::move(user), rules, std::move(conclude));
}

}  // namespace quoin::security
