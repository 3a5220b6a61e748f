#include "client/tls_settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <initializer_list>

#include "base/letters.hpp"
#include "client/destination.hpp"
#include "trust/cipher_spec.hpp"
#include "trust/peer_name.hpp"

namespace quoin::client {
namespace {

using Options = Versioned<MQSCO>;

constexpr std::uint32_t highest_reset_count = 999'999'999;
constexpr std::uint32_t lowest_reset_count = 32 * 1024;

/// The first that is not blank.
std::string first_of(std::initializer_list<std::string_view> choices) {
    const auto* const first = std::ranges::find_if_not(choices, &std::string_view::empty);
    return first == choices.end() ? "" : std::string{*first};
}

/// From the environment, or else from the file, in upper case.
std::string word_for(const char* variable, std::string_view in_file) {
    return upper_case(first_of({setting(variable), in_file}));
}

Outcome<void> check_channel(const ChannelTls& channel) {
    if (const auto ciphers = trust::parse_cipher_spec(channel.cipher); !ciphers) {
        return refuse(Reason::ssl_initialization_error, ciphers.error().message);
    }
    if (const auto name = trust::PeerName::parse(channel.peer_name); !name) {
        return refuse(Reason::ssl_peer_name_error, "in the peer name, " + name.error().message);
    }
    return {};
}

/// To connect without a protection that the application has asked for would hide its absence.
Outcome<void> check_promises(const MQSCO& options, const TlsDefaults& defaults) {
    const auto lacking = [](Reason reason, const std::string& request) {
        return refuse(reason, request + ", which this library lacks, so nothing was sent");
    };
    const std::string fips = word_for("MQSSLFIPS", defaults.fips_required);
    if (options.FipsRequired != MQSSL_FIPS_NO || !(fips.empty() || fips == "NO")) {
        return lacking(Reason::ssl_initialization_error,
                       "FipsRequired or MQSSLFIPS asks for FIPS-certified cryptography");
    }
    const std::string suite_b = word_for("MQSUITEB", defaults.suite_b);
    if (!(suite_b.empty() || suite_b == "NONE") ||
        std::ranges::any_of(options.EncryptionPolicySuiteB, [](MQLONG strength) {
            return strength != MQ_SUITE_B_NONE && strength != MQ_SUITE_B_NOT_AVAILABLE;
        })) {
        return lacking(Reason::suite_b_error,
                       "EncryptionPolicySuiteB or MQSUITEB asks for Suite B");
    }
    if (!text_in(options.CryptoHardware).empty() || !setting("MQSSLCRYP").empty()) {
        return lacking(Reason::crypto_hardware_error,
                       "CryptoHardware or MQSSLCRYP asks for cryptographic hardware");
    }
    if (!defaults.lacking.empty()) {
        return lacking(Reason::ssl_initialization_error,
                       "mqclient.ini's " + defaults.lacking + " asks for a protection");
    }
    if (options.AuthInfoRecCount != 0) {
        return lacking(Reason::auth_info_rec_count_error,
                       "the MQSCO's AuthInfoRecCount asks for revocation checks by LDAP or OCSP");
    }
    return {};
}

Outcome<bool> is_strict(const MQSCO& options, const TlsDefaults& defaults) {
    const std::string policy = word_for("MQCERTVPOL", defaults.validation_policy);
    if (options.CertificateValPolicy == MQ_CERT_VAL_POLICY_RFC5280) {
        return true;
    }
    if (options.CertificateValPolicy == MQ_CERT_VAL_POLICY_ANY &&
        (policy.empty() || policy == "ANY" || policy == "RFC5280")) {
        return policy == "RFC5280";
    }
    return refuse(Reason::cert_val_policy_error,
                  "CertificateValPolicy and MQCERTVPOL must be ANY or RFC5280: this library always "
                  "verifies the queue manager's certificate");
}

Outcome<std::uint32_t> reset_count_of(const MQSCO& options, const TlsDefaults& defaults) {
    const std::string text = options.KeyResetCount != 0
                                 ? std::to_string(options.KeyResetCount)
                                 : first_of({setting("MQSSLRESET"), defaults.reset_count, "0"});
    std::uint32_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc{} || *end != '\0' || count > highest_reset_count) {
        return refuse(Reason::ssl_key_reset_error, "the key reset count '" + text +
                                                       "' is outside the range 0 to " +
                                                       std::to_string(highest_reset_count));
    }
    return count == 0 ? 0 : std::max(count, lowest_reset_count);
}

Outcome<std::string> password_of(const Options& options, const TlsDefaults& defaults) {
    const auto* const given = static_cast<const char*>(
        options.follow(options.KeyRepoPasswordPtr, options.KeyRepoPasswordOffset));
    const MQLONG length = options.KeyRepoPasswordLength;
    if (length < 0 || length > MQ_SSL_ENCRYP_KEY_REPO_PWD_LEN || (length > 0 && given == nullptr)) {
        return refuse(Reason::sco_error,
                      "the MQSCO's KeyRepoPasswordLength is out of range, or "
                      "there is no password to go with it");
    }
    // Not `setting`, because blanks count in a password.
    const char* const variable = std::getenv("MQKEYRPWD");
    std::string password = first_of({{given, static_cast<std::size_t>(length)},
                                     variable == nullptr ? "" : variable,
                                     defaults.key_repository_password});
    if (password.starts_with("<MQI>!")) {
        return refuse(Reason::key_repository_error,
                      "the key repository's password was encrypted by runmqicred, which only IBM's "
                      "library can undo: give it as it is");
    }
    return password;
}

Outcome<TlsSettings> complete(ChannelTls channel, const Options& options,
                              const TlsDefaults& defaults) {
    TlsSettings settings{std::move(channel)};
    settings.certificate_label =
        first_of({settings.certificate_label, text_in(options.CertificateLabel),
                  setting("MQCERTLABL"), defaults.certificate_label});
    settings.keys.repository =
        first_of({text_in(options.KeyRepository), setting("MQSSLKEYR"), defaults.key_repository});
    settings.keys.trust_store = first_of({setting("MQSSLTRUSTSTORE"), defaults.trust_store});
    settings.names_host = upper_case(defaults.outbound_sni) == "HOSTNAME";
    if (settings.keys.repository.empty() && settings.keys.trust_store.empty()) {
        return refuse(Reason::key_repository_error,
                      "TLS needs a key repository, with the certificate of the queue manager's "
                      "issuer: set MQSSLKEYR, or the MQSCO's KeyRepository");
    }
    return password_of(options, defaults)
        .and_then([&](std::string password) {
            settings.keys.password = std::move(password);
            return reset_count_of(options, defaults);
        })
        .and_then([&](std::uint32_t count) {
            settings.reset_count = count;
            return is_strict(options, defaults);
        })
        .map([&](bool strict) {
            settings.is_strict = strict;
            return std::move(settings);
        });
}

}  // namespace

Outcome<TlsSettings> tls_settings_for(ChannelTls channel, const Versioned<MQCNO>& options,
                                      const TlsDefaults& defaults) {
    if (channel.cipher.empty()) {
        return TlsSettings{std::move(channel)};
    }
    void* const place = options.follow(options.SSLConfigPtr, options.SSLConfigOffset);
    const Outcome<Options> given = place == nullptr ? Options::omitted() : Options::read(place);
    return given.and_then([&](const Options& each) { return check_promises(each, defaults); })
        .and_then([&] { return check_channel(channel); })
        .and_then([&] { return complete(std::move(channel), *given, defaults); });
}

}  // namespace quoin::client
