#include "channel/tls_rules.hpp"

#include <algorithm>

#include <cmqcfc.h>
#include <cmqxc.h>
#include <fmt/core.h>

#include "base/letters.hpp"
#include "trust/cipher_spec.hpp"
#include "trust/peer_name.hpp"

namespace quoin::channel {
namespace {

using objects::Definition;
using wire::StatusCode;
using Verdict = tl::expected<void, Ending>;

std::string alter(const Definition& channel, std::string_view change) {
    return fmt::format("ALTER CHANNEL('{}') CHLTYPE({}) {}", channel.name(),
                       objects::keyword_of(channel.kind()), change);
}

/// What the other end is called.
std::string_view other_end(const Definition& channel) {
    return channel.kind() == objects::Kind::server_connection_channel ? "client" : "partner";
}

/// A sender has no SSLCAUTH, and demands a certificate of a requester that calls it.
bool has_optional_certificate(const Definition& channel) {
    return objects::find_attribute(channel.kind(), MQIACH_SSL_CLIENT_AUTH) != nullptr &&
           channel.integer(MQIACH_SSL_CLIENT_AUTH) == MQSCA_OPTIONAL;
}

/// To start without a protection that the administrator has asked for would hide its absence.
Verdict check_promises(const Definition& manager) {
    struct Promise {
        objects::Selector selector;
        std::string_view protection;
        std::string_view without;
    };
    const Definition plain{manager.kind(), manager.name()};
    for (const auto& [selector, protection, without] : {
             Promise{MQIA_SSL_FIPS_REQUIRED, "FIPS-certified cryptography", "SSLFIPS(NO)"},
             {MQIA_SUITE_B_STRENGTH, "Suite B", "SUITEB(NONE)"},
             {MQCA_SSL_CRL_NAMELIST, "revocation checks by LDAP or OCSP", "SSLCRLNL(' ')"},
             {MQCA_SSL_CRYPTO_HARDWARE, "cryptographic hardware", "SSLCRYP(' ')"},
         }) {
        if (manager.value(selector) != plain.value(selector)) {
            return end_with(StatusCode::cipher_mismatch,
                            fmt::format("the queue manager is set to use {}, which Quoin lacks, so "
                                        "no TLS channel starts; to run them without that "
                                        "protection: ALTER QMGR {}",
                                        protection, without));
        }
    }
    return {};
}

Verdict check_cipher(const Peer& peer, const Definition& channel) {
    const std::string_view spec = channel.text(MQCACH_SSL_CIPHER_SPEC);
    const Result<trust::Ciphers> allowed = trust::parse_cipher_spec(spec);
    if (!allowed) {
        return end_with(StatusCode::cipher_mismatch,
                        "the channel's SSLCIPH is unusable: " + allowed.error().message);
    }
    if (!peer.tls) {
        return end_with(
            StatusCode::cipher_mismatch,
            fmt::format("the channel has SSLCIPH({0}), and the {1} did not use TLS; "
                        "give the {1} a CipherSpec{2}",
                        spec, other_end(channel),
                        other_end(channel) == "client" ? ", or in Java a cipher suite" : ""));
    }
    if (std::ranges::count(*allowed, peer.tls->cipher, &trust::Cipher::name) == 0) {
        return end_with(StatusCode::cipher_mismatch,
                        fmt::format("the channel has SSLCIPH({}), and the {} uses {} in {}; to "
                                    "allow both: {}",
                                    spec, other_end(channel), peer.tls->cipher, peer.tls->protocol,
                                    alter(channel, "SSLCIPH(ANY_TLS12_OR_HIGHER)")));
    }
    return {};
}

Verdict check_own_certificate(const trust::Handshake& handshake, const Definition& channel) {
    const std::string_view label = channel.text(MQCA_CERT_LABEL);
    if (label.empty() || upper_case(label) == upper_case(handshake.own_label)) {
        return {};
    }
    return end_with(StatusCode::certificate_problem,
                    fmt::format("the channel has CERTLABL('{0}'), but the {1} was shown '{2}', "
                                "because its handshake did not name the channel; set the {1}'s "
                                "OutboundSNI to CHANNEL, or: {3}",
                                label, other_end(channel), handshake.own_label,
                                alter(channel, "CERTLABL(' ')")));
}

Verdict check_other_end(const trust::Handshake& handshake, const Definition& channel) {
    const std::string_view pattern = channel.text(MQCACH_SSL_PEER_NAME);
    if (!handshake.peer) {
        if (pattern.empty() && has_optional_certificate(channel)) {
            return {};
        }
        return end_with(
            StatusCode::certificate_problem,
            fmt::format("the channel has {}, and the {} showed no certificate; give it one "
                        "from an issuer in the queue manager's key repository, or: {}",
                        pattern.empty() ? "SSLCAUTH(REQUIRED)" : "SSLPEER set", other_end(channel),
                        alter(channel, "SSLCAUTH(OPTIONAL) SSLPEER(' ')")));
    }
    const Result<trust::PeerName> wanted = trust::PeerName::parse(pattern);
    if (!wanted) {
        return end_with(StatusCode::peer_name_mismatch,
                        "the channel's SSLPEER is unusable: " + wanted.error().message);
    }
    if (!wanted->matches(*handshake.peer)) {
        return end_with(StatusCode::peer_name_mismatch,
                        fmt::format("the {}'s certificate, '{}' with serial number {}, does "
                                    "not match the channel's SSLPEER('{}')",
                                    other_end(channel), trust::to_text(handshake.peer->subject),
                                    handshake.peer->serial_number, pattern));
    }
    return {};
}

}  // namespace

Verdict check_tls(const Peer& peer, const Definition& channel, const Definition& manager) {
    if (!channel.text(MQCACH_SSL_CIPHER_SPEC).empty()) {
        return check_promises(manager)
            .and_then([&] { return check_cipher(peer, channel); })
            .and_then([&] { return check_own_certificate(*peer.tls, channel); })
            .and_then([&] { return check_other_end(*peer.tls, channel); });
    }
    if (peer.tls) {
        return end_with(
            StatusCode::cipher_mismatch,
            fmt::format("the {} uses TLS, and the channel has no SSLCIPH; to give it one: {}",
                        other_end(channel), alter(channel, "SSLCIPH(ANY_TLS12_OR_HIGHER)")));
    }
    return {};
}

Verdict check_tls_of_called(const Peer& peer, const Definition& channel,
                            const Definition& manager) {
    if (channel.text(MQCACH_SSL_CIPHER_SPEC).empty()) {
        return {};
    }
    return check_promises(manager)
        .and_then([&] { return check_cipher(peer, channel); })
        .and_then([&] { return check_other_end(*peer.tls, channel); });
}

Verdict check_key_reset(const Peer& peer, std::uint32_t reset_count) {
    if (reset_count == 0 || !peer.tls || peer.tls->protocol == "TLS 1.3") {
        return {};
    }
    return end_with(StatusCode::cipher_mismatch,
                    fmt::format("the client has a key reset count of {}, which needs TLS 1.3, and "
                                "it uses {}; set its SSLResetCount to 0, or let it use TLS 1.3",
                                reset_count, peer.tls->protocol));
}

}  // namespace quoin::channel
