// The values of SSLCIPH: IBM's names for ciphers, and its aliases for sets of them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::trust {

struct Cipher {
    /// IBM's name.
    std::string_view name;
    /// In IANA's registry, and on the wire.
    std::uint16_t number;
    std::string_view openssl_name;

    [[nodiscard]] bool is_tls13() const { return number >> 8 == 0x13; }
};

/// The best first.
using Ciphers = std::vector<Cipher>;

Ciphers all_ciphers();

/// What a CipherSpec allows. The error says why an obsolete one is refused.
Result<Ciphers> parse_cipher_spec(std::string_view text);

}  // namespace quoin::trust
