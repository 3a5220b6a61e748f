// Who an application says that it is, and who it is then taken to be. Plain values.
#pragma once

#include <string>
#include <vector>

namespace quoin::security {

struct Credentials {
    std::string user;
    std::string password;
    /// If they came in a form that cannot be checked: why, and what the client should change.
    std::string defect = {};
};

struct Identity {
    /// The user that it acts as.
    std::string user;
    /// The user whose password it gave, if that was checked.
    std::string proven = {};
    /// Those of `user`.
    std::vector<std::string> groups = {};
    /// Whether it has every authority, whatever the records say.
    bool is_administrator = false;

    friend bool operator==(const Identity&, const Identity&) = default;
};

}  // namespace quoin::security
