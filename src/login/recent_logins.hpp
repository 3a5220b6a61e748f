// Remembers logins that succeeded, so that a pool of connections pays for one slow check.
// It holds no password, only digests under a key that never leaves the process.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/time.hpp"
#include "security/password_checker.hpp"

namespace quoin::login {

class RecentLogins {
public:
    using Question = security::PasswordChecker::Question;

    static constexpr std::size_t capacity = 4096;

    RecentLogins();

    /// `basis` is what the password was checked against. A login is not recalled on another.
    void remember(const Question& question, std::string_view basis, std::string user,
                  SteadyTime until);

    /// A miss forgets that user and host. Otherwise the speed of an answer would let passwords be
    /// guessed without a slow check for each. A hit gives the user that was remembered.
    std::optional<std::string> recall(const Question& question, std::string_view basis,
                                      SteadyTime now);

private:
    using Digest = std::array<unsigned char, 32>;

    struct Entry {
        Digest digest;
        std::string user;
        SteadyTime until;
    };

    [[nodiscard]] Digest digest_of(const Question& question, std::string_view basis) const;

    std::array<unsigned char, 32> key_{};
    /// By host and user.
    std::map<std::pair<std::string, std::string>, Entry> entries_;
};

}  // namespace quoin::login
