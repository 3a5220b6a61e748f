// How a client is brought to send a password that can be checked, and how that is read.
// These only decide.
#pragma once

#include <optional>

#include "channel/service.hpp"
#include "security/identity.hpp"
#include "wire/control.hpp"
#include "wire/credentials.hpp"

namespace quoin::channel {

/// An answer that accepts the offer, as it must be shown to the client if passwords are wanted.
wire::InitialData asking_for_clear_passwords(wire::InitialData answer,
                                             const wire::InitialData& offer, const Peer& peer);

/// The form in which one client sends its passwords.
class PasswordTerms {
public:
    PasswordTerms() = default;
    PasswordTerms(const wire::InitialData& shown, const wire::InitialData& offer, const Peer& peer);

    /// In UTF-8, or unset if the flow says that there are none.
    [[nodiscard]] std::optional<security::Credentials> read(const wire::Credentials& flow) const;
    [[nodiscard]] std::optional<security::Credentials> read(const wire::UserData& flow) const;

private:
    bool is_scrambled_ = false;
    bool is_java_ = false;
    std::uint16_t ccsid_ = 0;
};

}  // namespace quoin::channel
