// The contents of a users file: a line `NAME:HASH` for each user, where the hash is Argon2id in the
// PHC string format, which carries its own salt and costs. A user who is in groups has
// `NAME:HASH:GROUP,GROUP`, and there the hash may be empty.
//
// Setting or checking a password takes 19 MiB and some tens of milliseconds, so neither belongs on
// the engine's thread once applications are being served.
#pragma once

#include <functional>
#include <map>
#include <set>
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
    void remove(const std::string& user);

    /// The user need not have a password.
    Result<void> join(const std::string& user, const std::string& group);
    Result<void> leave(const std::string& user, const std::string& group);
    [[nodiscard]] std::vector<std::string> groups_of(std::string_view user) const;

    /// It takes as long for a user who is not there.
    [[nodiscard]] bool has_password(std::string_view user, std::string_view password) const;

    /// Whether the user has a password.
    [[nodiscard]] bool has(std::string_view user) const { return hashes_.contains(user); }
    /// Empty if there is no such user.
    [[nodiscard]] std::string_view hash_of(std::string_view user) const;
    [[nodiscard]] std::vector<std::string> names() const;

private:
    Result<void> read_line(const std::string& line, int number);

    std::map<std::string, std::string, std::less<>> hashes_;
    /// None is empty.
    std::map<std::string, std::set<std::string>, std::less<>> groups_;
};

}  // namespace quoin::login
