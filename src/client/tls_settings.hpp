// What a client channel asks of TLS, gathered from its definition, the MQSCO and the environment.
#pragma once

#include <cstdint>
#include <string>

#include "client/versioned.hpp"
#include "trust/key_source.hpp"

namespace quoin::client {

/// The part that a channel's definition gives.
struct ChannelTls {
    /// A CipherSpec. If it is empty the channel is plain, and nothing else matters.
    std::string cipher;
    std::string peer_name;
    std::string certificate_label;

    friend bool operator==(const ChannelTls&, const ChannelTls&) = default;
};

/// The SSL stanza of mqclient.ini, as it is spelt there. The MQSCO and the environment come first.
struct TlsDefaults {
    std::string key_repository;
    std::string key_repository_password;
    std::string certificate_label;
    std::string trust_store;
    std::string reset_count;
    std::string fips_required;
    std::string suite_b;
    std::string validation_policy;
    std::string outbound_sni;
    /// A key that asks for some other protection, which the library lacks.
    std::string lacking;
};

struct TlsSettings : ChannelTls {
    trust::KeySource keys;
    /// How many bytes may pass before the keys are renewed. With 0, any number.
    std::uint32_t reset_count = 0;
    /// Whether to check the server's certificate by the letter of RFC 5280.
    bool is_strict = false;
    /// Whether the handshake names the host, for a proxy, in place of the channel.
    bool names_host = false;

    friend bool operator==(const TlsSettings&, const TlsSettings&) = default;
};

/// Checks what a channel's definition asks for, and completes it. It reads no file.
Outcome<TlsSettings> tls_settings_for(ChannelTls channel, const Versioned<MQCNO>& options,
                                      const TlsDefaults& defaults = {});

}  // namespace quoin::client
