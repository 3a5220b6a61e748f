// `quoin user`: manages a queue manager's users file.
#include <unistd.h>

#include <fmt/core.h>

#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/input.hpp"
#include "cli/terminal/output.hpp"
#include "server/passwords.hpp"

namespace quoin::cli {
namespace {

namespace fs = std::filesystem;

constexpr int user_misuse_code = 2;

Result<std::string> read_new_password() {
    auto password = read_password();
    if (password && password->empty()) {
        return fail("the password is empty: type it, or give it as the first line of input");
    }
    if (password && ::isatty(STDIN_FILENO) == 1) {
        fmt::print(stderr, "Once more, to be sure.\n");
        if (read_password().value_or("") != *password) {
            return fail("the two passwords differ");
        }
    }
    return password;
}

/// Prints the users, or else the groups of one.
Result<void> list(const fs::path& folder, const std::optional<std::string>& user) {
    return server::read_users(folder).and_then([&](const login::Users& users) {
        std::string text;
        for (const std::string& name : user ? users.groups_of(*user) : users.names()) {
            text += escaped(name) + '\n';
        }
        return StandardOutput{}.write(text);
    });
}

class User final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "user",
            .summary = "Add, remove and list users, and set their passwords and groups",
            .options{
                {"ACTION",
                 &action_,
                 "add, password, remove, list, join, leave or groups",
                 {},
                 Presence::required},
                {"USER", &user_, "The user's name, in its own letter case"},
                {"PASSWORD", &stray_, "Never given here, where others could see it"},
                {"-g,--group", &groups_, "A group, for add, join or leave. May be repeated",
                 "GROUP"},
                {"-m,--manager", &manager_, "The queue manager, if not the default one", "NAME"},
            },
            .details =
                R"(The password is asked for on a terminal, and is otherwise the first line of input.
The queue manager need not be running. If it is, a change applies to the next login.
A user can join groups without having a password. Members of mqm are administrators.

Examples:
  quoin user add alice -m QM1
  quoin user password alice < secret.txt
  quoin user join alice -g payments

Exit codes: 0 done, 1 failed, 2 bad command line.)"};
    }

    int run() override {
        if (!is_well_formed()) {
            fmt::print(
                stderr,
                "quoin user: give add USER, password USER, remove USER, list, join USER -g "
                "GROUP, leave USER -g GROUP or groups USER. A password is read from standard "
                "input\n"
                "Try 'quoin user --help'.\n");
            return user_misuse_code;
        }
        const auto found = find_existing(manager_);
        if (!found) {
            return complain("user", {found.error().message});
        }
        const Result<void> done = user_ && action_ != "groups" ? change(found->folder, *user_)
                                                               : list(found->folder, user_);
        return done ? 0 : complain("user", done.error());
    }

private:
    [[nodiscard]] bool is_about_groups() const { return action_ == "join" || action_ == "leave"; }

    [[nodiscard]] bool is_well_formed() const {
        if (!stray_.empty() || user_.has_value() == (action_ == "list")) {
            return false;
        }
        if (action_ == "list" || action_ == "groups" || action_ == "password" ||
            action_ == "remove") {
            return groups_.empty();
        }
        return action_ == "add" || (is_about_groups() && !groups_.empty());
    }

    [[nodiscard]] Result<void> check_presence(const login::Users& users,
                                              const std::string& user) const {
        const bool is_there =
            users.has(user) || (action_ != "add" && !users.groups_of(user).empty());
        if (is_about_groups() || is_there != (action_ == "add")) {
            return {};
        }
        return fail(users.has(user)
                        ? fmt::format("there is a user '{}' already: to set another password, use "
                                      "'quoin user password'",
                                      user)
                        : fmt::format("there is no user '{}': 'quoin user list' names them", user));
    }

    /// The file is looked at before anything is typed, and locked only afterwards.
    [[nodiscard]] Result<void> change(const fs::path& folder, const std::string& user) const {
        const bool sets_password = action_ == "add" || action_ == "password";
        const Result<std::string> password =
            server::read_users(folder)
                .and_then([&](const login::Users& users) { return check_presence(users, user); })
                .and_then(
                    [&] { return sets_password ? read_new_password() : Result<std::string>{}; });
        if (!password) {
            return failure_of(password);
        }
        return server::change_users(folder, [&](login::Users& users) {
            Result<void> changed = check_presence(users, user);
            if (changed && action_ == "remove") {
                users.remove(user);
            } else if (changed && sets_password) {
                changed = users.set_password(user, *password);
            }
            for (const std::string& group : groups_) {
                changed = changed.and_then([&] {
                    return action_ == "leave" ? users.leave(user, group) : users.join(user, group);
                });
            }
            return changed;
        });
    }

    std::string action_;
    std::optional<std::string> user_;
    /// Taken, so that no complaint repeats a password.
    std::vector<std::string> stray_;
    std::vector<std::string> groups_;
    std::optional<std::string> manager_;
};

}  // namespace

std::unique_ptr<Subcommand> make_user() {
    return std::make_unique<User>();
}

}  // namespace quoin::cli
