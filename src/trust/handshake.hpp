// What a TLS handshake has established, for code that knows nothing of OpenSSL.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace quoin::trust {

struct NamePart {
    /// As SSLPEER spells it, such as `CN`.
    std::string type;
    /// UTF-8.
    std::string value;

    friend bool operator==(const NamePart&, const NamePart&) = default;
};

/// In the order in which names are printed, which is the reverse of a certificate's own.
using DistinguishedName = std::vector<NamePart>;

struct Certificate {
    DistinguishedName subject;
    DistinguishedName issuer;
    /// Such as `0A:1B`.
    std::string serial_number;
};

struct Handshake {
    /// Such as `TLS 1.3`.
    std::string_view protocol;
    /// IBM's name for the cipher.
    std::string_view cipher;
    /// It has been verified. A client need not show one.
    std::optional<Certificate> peer;
    /// The label of the certificate that this end showed.
    std::string own_label;
};

}  // namespace quoin::trust
