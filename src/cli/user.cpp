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

constexpr int misuse_code = 2;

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

Result<void> list(const fs::path& folder) {
    return server::read_users(folder).and_then([](const login::Users& users) {
        std::string text;
        for (const std::string& name : users.names()) {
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
            .summary = "Add, remove and list the users who can log in, and set their passwords",
            .options{
                {"ACTION", &action_, "add, password, remove or list", {}, Presence::required},
                {"USER", &user_, "The user's name, in its own letter case"},
                {"PASSWORD", &stray_, "Never given here, where others could see it"},
                {"-m,--manager", &manager_, "The queue manager, if not the default one", "NAME"},
            },
            .details =
                R"(The password is asked for on a terminal, and is otherwise the first line of input.
The queue manager need not be running. If it is, a change applies to the next login.

Examples:
  quoin user add alice -m QM1
  quoin user password alice < secret.txt

Exit codes: 0 done, 1 failed, 2 bad command line.)"};
    }

    int run() override {
        const bool takes_user = action_ == "add" || action_ == "password" || action_ == "remove";
        if (!stray_.empty() || (takes_user ? !user_ : action_ != "list" || user_)) {
            fmt::print(stderr,
                       "quoin user: give add USER, password USER, remove USER or list. A password "
                       "is read from standard input\n"
                       "Try 'quoin user --help'.\n");
            return misuse_code;
        }
        const auto found = find_existing(manager_);
        if (!found) {
            return complain("user", {found.error().message});
        }
        const Result<void> done = user_ ? change(found->folder, *user_) : list(found->folder);
        return done ? 0 : complain("user", done.error());
    }

private:
    [[nodiscard]] Result<void> check_presence(const login::Users& users,
                                              const std::string& user) const {
        if (users.has(user) != (action_ == "add")) {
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
        const bool removes = action_ == "remove";
        const Result<std::string> password =
            server::read_users(folder)
                .and_then([&](const login::Users& users) { return check_presence(users, user); })
                .and_then([&] { return removes ? Result<std::string>{} : read_new_password(); });
        if (!password) {
            return failure_of(password);
        }
        return server::change_users(folder, [&](login::Users& users) {
            return check_presence(users, user).and_then([&] {
                users.remove(user);
                return removes ? Result<void>{} : users.set_password(user, *password);
            });
        });
    }

    std::string action_;
    std::optional<std::string> user_;
    /// Taken, so that no complaint repeats a password.
    std::vector<std::string> stray_;
    std::optional<std::string> manager_;
};

}  // namespace

std::unique_ptr<Subcommand> make_user() {
    return std::make_unique<User>();
}

}  // namespace quoin::cli
