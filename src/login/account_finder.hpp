// Finds groups in the users file and the machine's accounts, or in a directory, and names hosts.
// Nothing is remembered, so a change applies to the next connection.
//
// Engine thread only. The runtime must stop before this is destroyed.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "login/checker.hpp"
#include "login/look_up_line.hpp"
#include "security/accounts.hpp"

namespace quoin::login {

class AccountFinder final : public security::Accounts {
public:
    AccountFinder(Runtime& runtime, Diagnostics& diagnostics, Checker::Sources sources);

    [[nodiscard]] std::string_view owner() const override { return owner_; }
    [[nodiscard]] security::Request find_groups(std::string user, const security::LoginRules& rules,
                                                Callback<std::vector<std::string>> done) override;
    [[nodiscard]] security::Request find_host_name(std::string address,
                                                   Callback<std::string> done) override;

private:
    struct Question {
        std::string user;
        /// Null unless groups come from there.
        std::shared_ptr<const objects::Definition> directory;

        friend bool operator==(const Question&, const Question&) = default;
    };

    struct Groups {
        std::vector<std::string> names;
        /// Why some may be missing.
        std::string trouble;
    };

    // These run on the lane for groups, which alone touches the users.
    Groups look_up(const Question& question);
    Result<std::vector<std::string>> groups_in_file(const std::string& user);

    Diagnostics& diagnostics_;
    Checker::Sources sources_;
    std::string owner_;
    std::string users_text_;
    Result<Users> users_;
    LookUpLine<Question, Groups> groups_;
    LookUpLine<std::string, std::string> host_names_;
};

}  // namespace quoin::login
