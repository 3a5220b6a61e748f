// TLS on a client's socket. It belongs to the socket, and blocks as that does.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "client/socket.hpp"
#include "client/tls_settings.hpp"
#include "tls/session.hpp"

namespace quoin::client {

class Encryption {
public:
    /// The names that a handshake may need.
    struct Names {
        std::string_view channel;
        std::string_view host;
        std::string_view user;
    };

    /// Verifies the queue manager on a socket that has just been connected, and has all that
    /// follows encrypted. It does nothing if the settings have no cipher. After a failure the
    /// socket is shut down, so nothing can be sent in clear.
    static Outcome<void> start(Socket& socket, const TlsSettings& settings, const Names& names);

    Encryption(Socket& socket, std::size_t reset_count);

    Outcome<void> send(std::span<const wire::Outgoing::Part> parts);

    /// Fills at least one byte of `place`.
    Outcome<std::size_t> receive(MutableByteView place);

    /// The same from what has already been read, which may give nothing.
    Outcome<std::size_t> decrypt(MutableByteView place);

    /// Reads from the socket once. Requires that `decrypt` gave nothing.
    Outcome<void> read_more();

private:
    Outcome<void> shake_hands(const tls::Keyring& keyring, const tls::Terms& terms);
    Outcome<void> seal_record();
    Outcome<void> flush();

    Socket& socket_;
    tls::Session session_{tls::Role::client};
    std::unique_ptr<std::byte[]> received_;
    /// The part of that which the session has yet to take.
    ByteView unread_;
    /// Small parts are gathered here, to share a record.
    Bytes record_;
    Bytes encrypted_;
    std::size_t reset_count_;
    std::size_t bytes_under_key_ = 0;
};

}  // namespace quoin::client
