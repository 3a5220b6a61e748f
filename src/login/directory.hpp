// Asks an LDAP directory about users, as an AUTHINFO of type IDPWLDAP describes. These block.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "security/identity.hpp"

namespace quoin::objects {
class Definition;
}

namespace quoin::login {

struct DirectoryAccess {
    /// Those whom a server's certificate may come from, in PEM. It need not exist.
    std::filesystem::path issuers;
    /// No server is asked, and no name of a host is looked up.
    bool is_isolated = false;
};

/// Gives the user's SHORTUSR, if the password is right.
Result<std::string> check_with_directory(const objects::Definition& settings,
                                         const DirectoryAccess& access,
                                         const security::Credentials& credentials);

/// Whether AUTHORMD takes groups from the directory.
bool has_groups_in_directory(const objects::Definition& settings);

/// `user` is a SHORTUSR. Each group is given by its distinguished name, and by its GRPFIELD.
Result<std::vector<std::string>> groups_in_directory(const objects::Definition& settings,
                                                     const DirectoryAccess& access,
                                                     const std::string& user);

}  // namespace quoin::login
