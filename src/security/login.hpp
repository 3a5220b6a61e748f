// Applies the login rules to an application that is connecting. Engine thread only.
#pragma once

#include <optional>
#include <string>

#include "base/result.hpp"
#include "base/runtime.hpp"
#include "security/password_checker.hpp"

namespace quoin::security {

struct Applicant {
    /// Who it acts as, unless it proves another user who is adopted.
    std::string user;
    /// Empty for a local program.
    std::string host;
    std::optional<Credentials> credentials;
};

struct Denial {
    /// All that the application may be told.
    Refusal refusal;
    /// More, for the log alone.
    std::string cause = {};
};

using Admission = tl::expected<Identity, Denial>;

/// The answer, unless it depends on whether a password is right. Whoever gets past this, or past a
/// Login, has yet to be screened: see screening.hpp.
std::optional<Admission> admit_without_checking(const LoginRules& rules,
                                                const Applicant& applicant);

/// Whether CHCKCLNT or CHCKLOCL lets this user in without a password.
tl::expected<void, Denial> check_demand(const LoginRules& rules, const Identity& identity,
                                        bool is_local);

/// The wait for a password to be checked, and for FAILDLAY. To destroy it is to give up.
class Login {
public:
    /// For an applicant that the function above left open. `denied` runs before FAILDLAY, so that
    /// to hang up hides no guess from the log. `done` runs later, and may destroy this.
    Login(LoginRules rules, Applicant applicant, PasswordChecker& checker, Runtime& runtime,
          Callback<Denial> denied, Callback<Admission> done);
    ~Login();

    Login(const Login&) = delete;
    Login& operator=(const Login&) = delete;

private:
    void conclude(PasswordChecker::Answer answer);
    void finish(Admission admission);

    LoginRules rules_;
    Identity identity_;
    PasswordChecker& checker_;
    Runtime& runtime_;
    Callback<Denial> denied_;
    Callback<Admission> done_;
    /// Counted from the start, so that the delay hides how long the check took.
    SteadyTime earliest_denial_;
    PasswordChecker::Ticket ticket_{};
    std::optional<TimerId> timer_;
};

}  // namespace quoin::security
