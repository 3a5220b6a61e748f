// The contents of a users file: a line `NAME:HASH` for each user, where the hash is Argon2id in the
// PHC string format, which carries its own salt and costs.
//
// Setting or checking a password takes 19 MiB and some tens of milliseconds, so neither belongs on
// the engine's thread once applications are being served.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::login {

class Users {
public:
    /// An error gives the number of the line, and never its text, which might be a password.
    static Result<Users> parse(std::string_view text);
    [[nodiscard]] std::string text() const;

    /// Adds the user if need be.
    Result<void> set_password(std::string_view user, std::string_view password);
    void remove(const std::string& user) { hashes_.erase(user); }

    /// It takes as long for a user who is not there.
    [[nodiscard]] bool has_password(std::string_view user, std::string_view password) const;

    [[nodiscard]] bool has(std::string_view user) const { return hashes_.contains(user); }
    /// Empty if there is no such user.
    [[nodiscard]] std::string_view hash_of(std::string_view user) const;
    [[nodiscard]] std::vector<std::string> names() const;

private:
    std::map<std::string, std::string, std::less<>> hashes_;
};

}  // namespace quoin::login
