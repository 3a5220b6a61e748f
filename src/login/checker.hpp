// Checks passwords against the users file, PAM or a directory, away from the engine's thread.
//
// A question first waits for the file to be read afresh, on a lane of its own, and is answered then
// if it repeats a recent login. The rest stand in a line for each host. The lines take turns, one
// check at a time, so a flood costs one core and one hash's memory, and slows chiefly its own host.
//
// Engine thread only. The runtime must stop before this is destroyed.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "base/runtime.hpp"
#include "login/directory.hpp"
#include "login/recent_logins.hpp"
#include "login/users.hpp"
#include "security/password_checker.hpp"

namespace quoin::login {

class Checker final : public security::PasswordChecker {
public:
    /// In all lines together. Beyond it, the last in the longest line is turned away.
    static constexpr std::size_t most_waiting = 1024;
    /// PAM and LDAP cannot tell us that an account has changed, so their word is not kept for long.
    static constexpr std::chrono::seconds pam_memory{10};
    static constexpr std::chrono::seconds users_file_memory{3600};

    struct Sources {
        /// Gives the text of the users file. It runs on another thread.
        absl::AnyInvocable<Result<std::string>()> read_users;
        std::filesystem::path pam_folder;
        DirectoryAccess directory = {};
    };

    Checker(Runtime& runtime, Sources sources) : runtime_(runtime), sources_(std::move(sources)) {}

    Ticket check(Question question, Callback<Answer> done) override;
    void cancel(Ticket ticket) override;

private:
    struct Pending {
        Question question;
        Callback<Answer> done;
    };

    /// What was read at one time. It never changes, so any thread may use it.
    struct UsersFile {
        std::string text;
        Result<Users> users;
    };
    using Snapshot = std::shared_ptr<const UsersFile>;

    void read_for_newcomers();
    Snapshot read_users(Snapshot previous);
    void sort_newcomers(Ticket last);
    void join_line(Ticket ticket, const std::string& host);
    void leave_line(Ticket ticket, const std::string& host);

    void serve_lines();
    Ticket next_in_turn();
    void start_check(Ticket ticket, const Question& question);
    /// Gives the name that the user has here. It runs on another thread.
    [[nodiscard]] Result<std::string> check_now(const Question& question,
                                                const UsersFile& file) const;

    static std::string_view basis_of(const Question& question, const UsersFile& file);
    /// Whether it repeats a recent login, and so has been answered.
    bool answer_if_recent(Ticket ticket, const Question& question);
    void answer(Ticket ticket, Answer answer);

    Runtime& runtime_;
    Sources sources_;
    Snapshot file_;
    RecentLogins recent_;

    std::map<Ticket, Pending> pending_;
    std::uint64_t issued_ = 0;
    /// Later tickets are newcomers.
    Ticket sorted_{};
    bool is_reading_ = false;

    /// By host. None is empty.
    std::map<std::string, std::deque<Ticket>> lines_;
    std::size_t waiting_ = 0;
    std::string last_served_;
    bool is_checking_ = false;
};

}  // namespace quoin::login
