// Decides whether a connection is let in, and as whom, once any password has been checked.
// A real connection and a question about one go through this same code. Engine thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "security/accounts.hpp"
#include "security/channel_rule.hpp"
#include "security/login.hpp"

namespace quoin::security {

class RuleBook;

struct Candidate {
    enum class Password : std::uint8_t {
        unchecked,
        right,
        /// For a question: any that is demanded would be given.
        assumed,
    };

    /// Unset for a local program.
    std::optional<Partner> partner;
    /// Who it acts as, unless a rule maps it to another.
    std::string user;
    /// The user whose password was right.
    std::string proven = {};
    Password password = Password::unchecked;
    /// It is a local program that acts as the queue manager's own account.
    bool is_owner = false;
};

struct Verdict {
    Admission admission;
    /// The record that blocked it, or else the mapping that applied. There may be neither.
    std::optional<ChannelRule> rule = {};
    /// For the log: what records with WARN(YES) would have done.
    std::vector<std::string> warnings = {};
    /// The type of each of those records.
    std::vector<RuleType> warners = {};
    /// Who it acts as, or would have.
    std::string user = {};
};

/// What the pointers lead to outlives the screening.
struct Gate {
    LoginRules login_rules;
    /// Null with CHLAUTH(DISABLED).
    const RuleBook* book = nullptr;
    /// REVDNS.
    bool finds_host_names = false;
    Accounts* accounts = nullptr;
};

/// `done` may run at once, and may drop the request.
[[nodiscard]] Request screen(Gate gate, Candidate candidate, Callback<Verdict> done);

/// The verdict of TYPE(BLOCKADDR) alone, whose admission names no user.
Verdict screen_address(const RuleBook& book, std::string_view address);

}  // namespace quoin::security
