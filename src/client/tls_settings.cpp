#include "client/tls_settings.hpp"

namespace quoin::client {

Outcome<TlsSettings> tls_settings_for(ChannelTls channel, const Versioned<MQCNO>&,
                                      const TlsDefaults&) {
    if (!channel.cipher.empty()) {
        return refuse(Reason::ssl_not_allowed,
                      "the channel asks for TLS, which this library lacks, so nothing was sent");
    }
    return TlsSettings{std::move(channel)};
}

}  // namespace quoin::client
