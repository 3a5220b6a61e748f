// SSLPEER: a pattern for the subject of a peer's certificate. docs/tls.md has the rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "trust/handshake.hpp"

namespace quoin::trust {

class PeerName {
public:
    /// A blank pattern matches every certificate.
    static Result<PeerName> parse(std::string_view text);

    [[nodiscard]] bool matches(const Certificate& certificate) const;

    /// Of two patterns that match a certificate, the more specific has the lower rank. Patterns
    /// that mean the same have the same.
    [[nodiscard]] std::string rank() const;

    /// A certificate with just this subject. Unset if there is a wildcard.
    [[nodiscard]] std::optional<Certificate> as_certificate() const;

private:
    struct Term {
        std::string_view type;
        /// In upper case, and without its wildcards.
        std::string text;
        bool any_start = false;
        bool any_end = false;

        [[nodiscard]] bool matches(std::string_view value) const;
        [[nodiscard]] bool matches_serial_number(std::string_view number) const;
        [[nodiscard]] std::string rank() const;
    };

    static Result<Term> take_term(std::string_view& rest);

    std::vector<Term> terms_;
};

/// Such as `CN=orders,O="Smith, Jones"`, which can be pasted into SSLPEER.
std::string to_text(const DistinguishedName& name);

}  // namespace quoin::trust
