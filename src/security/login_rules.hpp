// What the queue manager's CONNAUTH asks of those who connect. Plain values.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace quoin::objects {
class Definition;
}

namespace quoin::security {

/// CHCKCLNT or CHCKLOCL. With `none`, a password is not even looked at.
enum class Demand : std::uint8_t { none, optional, required_of_administrators, required };

/// AUTHENMD, or AUTHTYPE(IDPWLDAP).
enum class Method : std::uint8_t { users_file, pam, ldap };

/// A look-up that has not been answered yet. To drop it is to give up.
using Request = std::shared_ptr<void>;

struct LoginRules {
    /// The name of the AUTHINFO object. Empty if CONNAUTH is blank.
    std::string source;
    /// There is no such object that checks passwords, so nobody knows what it would have asked.
    bool is_missing = false;
    Demand of_clients = Demand::none;
    Demand of_local_programs = Demand::none;
    bool adopts_user = false;
    std::chrono::seconds delay_after_failure{};
    Method method = Method::users_file;
    /// Counts refreshes. What was learnt under an earlier number is stale.
    std::uint64_t generation = 0;
    /// The AUTHINFO object, for the method `ldap`. It never changes, so any thread may read it.
    std::shared_ptr<const objects::Definition> directory = {};
};

/// `definition` is that of the object which `name` names, or null if there is none.
LoginRules login_rules_of(std::string_view name, const objects::Definition* definition,
                          std::uint64_t generation);

}  // namespace quoin::security
