// Finds out whether a password is right, which is slow and so is done elsewhere.
// Engine thread only.
#pragma once

#include <cstdint>
#include <string>

#include "base/callback.hpp"
#include "security/identity.hpp"
#include "security/login_rules.hpp"

namespace quoin::security {

class PasswordChecker {
public:
    struct Question {
        Credentials credentials;
        /// Where they came from. Empty for a local program.
        std::string host;
        Method method = Method::users_file;
        /// That of the rules.
        std::uint64_t generation = 0;
        std::shared_ptr<const objects::Definition> directory = {};
    };

    enum class Finding : std::uint8_t { right, wrong, too_busy };

    struct Answer {
        Finding finding = Finding::wrong;
        /// For the log alone, since it tells an unknown user from a wrong password.
        std::string cause = {};
        /// The user's name here, if it is not the one given: a directory's SHORTUSR.
        std::string user = {};
    };

    enum class Ticket : std::uint64_t {};

    virtual ~PasswordChecker() = default;

    /// `done` runs later, and never within this call.
    virtual Ticket check(Question question, Callback<Answer> done) = 0;

    /// Its `done` will not run. Does nothing if it has.
    virtual void cancel(Ticket ticket) = 0;
};

}  // namespace quoin::security
