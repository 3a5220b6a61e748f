#include "trust/cipher_spec.hpp"

#include <array>
#include <string>

#include "base/letters.hpp"
#include "base/spelling.hpp"
#include "base/trimming.hpp"

namespace quoin::trust {
namespace {

constexpr auto ciphers = std::to_array<Cipher>({
    {"TLS_AES_256_GCM_SHA384", 0x1302, "TLS_AES_256_GCM_SHA384"},
    {"TLS_CHACHA20_POLY1305_SHA256", 0x1303, "TLS_CHACHA20_POLY1305_SHA256"},
    {"TLS_AES_128_GCM_SHA256", 0x1301, "TLS_AES_128_GCM_SHA256"},
    {"TLS_AES_128_CCM_SHA256", 0x1304, "TLS_AES_128_CCM_SHA256"},
    {"TLS_AES_128_CCM_8_SHA256", 0x1305, "TLS_AES_128_CCM_8_SHA256"},
    {"ECDHE_ECDSA_AES_256_GCM_SHA384", 0xC02C, "ECDHE-ECDSA-AES256-GCM-SHA384"},
    {"ECDHE_RSA_AES_256_GCM_SHA384", 0xC030, "ECDHE-RSA-AES256-GCM-SHA384"},
    {"ECDHE_ECDSA_AES_128_GCM_SHA256", 0xC02B, "ECDHE-ECDSA-AES128-GCM-SHA256"},
    {"ECDHE_RSA_AES_128_GCM_SHA256", 0xC02F, "ECDHE-RSA-AES128-GCM-SHA256"},
    {"ECDHE_ECDSA_AES_256_CBC_SHA384", 0xC024, "ECDHE-ECDSA-AES256-SHA384"},
    {"ECDHE_RSA_AES_256_CBC_SHA384", 0xC028, "ECDHE-RSA-AES256-SHA384"},
    {"ECDHE_ECDSA_AES_128_CBC_SHA256", 0xC023, "ECDHE-ECDSA-AES128-SHA256"},
    {"ECDHE_RSA_AES_128_CBC_SHA256", 0xC027, "ECDHE-RSA-AES128-SHA256"},
    // These have no forward secrecy, but very many channel definitions name them.
    {"TLS_RSA_WITH_AES_256_GCM_SHA384", 0x009D, "AES256-GCM-SHA384"},
    {"TLS_RSA_WITH_AES_128_GCM_SHA256", 0x009C, "AES128-GCM-SHA256"},
    {"TLS_RSA_WITH_AES_256_CBC_SHA256", 0x003D, "AES256-SHA256"},
    {"TLS_RSA_WITH_AES_128_CBC_SHA256", 0x003C, "AES128-SHA256"},
});

struct Alias {
    std::string_view name;
    bool has_tls12;
    bool has_tls13;
};

constexpr auto aliases = std::to_array<Alias>({
    {"ANY", true, true},
    {"ANY_TLS12_OR_HIGHER", true, true},
    {"ANY_TLS13_OR_HIGHER", false, true},
    {"ANY_TLS12", true, false},
    {"ANY_TLS13", false, true},
});

/// Empty unless the name is that of an obsolete CipherSpec.
std::string_view flaw_of(std::string_view name) {
    const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
    if (has("NULL")) {
        return "it does not encrypt";
    }
    if (has("RC4") || has("RC2")) {
        return "RC2 and RC4 are broken";
    }
    if (has("DES_")) {
        return "DES and Triple DES are broken";
    }
    if (name.ends_with("_SHA") || name.ends_with("_SHA_US")) {
        return "it belongs to SSL 3.0 or TLS 1.0";
    }
    return {};
}

tl::unexpected<Error> unusable(const std::string& name) {
    if (const std::string_view flaw = flaw_of(name); !flaw.empty()) {
        return fail("the CipherSpec " + name + " is obsolete, because " + std::string{flaw} +
                    ": use ANY_TLS12_OR_HIGHER");
    }
    std::vector<std::string_view> names;
    names.reserve(aliases.size() + ciphers.size());
    for (const Alias& alias : aliases) {
        names.push_back(alias.name);
    }
    for (const Cipher& cipher : ciphers) {
        names.push_back(cipher.name);
    }
    return fail("there is no CipherSpec '" + name + "': the nearest is " +
                std::string{nearest_word(name, names)});
}

}  // namespace

Ciphers all_ciphers() {
    return {ciphers.begin(), ciphers.end()};
}

Result<Ciphers> parse_cipher_spec(std::string_view text) {
    const std::string name = upper_case(trimmed(text));
    const auto* const alias = std::ranges::find(aliases, name, &Alias::name);
    Ciphers allowed = all_ciphers();
    std::erase_if(allowed, [&](const Cipher& cipher) {
        if (alias == aliases.end()) {
            return cipher.name != name;
        }
        return !(cipher.is_tls13() ? alias->has_tls13 : alias->has_tls12);
    });
    if (allowed.empty()) {
        return unusable(name);
    }
    return allowed;
}

}  // namespace quoin::trust
