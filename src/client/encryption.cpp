#include "client/encryption.hpp"

#include <arpa/inet.h>
#include <poll.h>

#include <algorithm>
#include <utility>

#include "trust/peer_name.hpp"
#include "trust/server_name.hpp"

namespace quoin::client {
namespace {

/// How much passes to or from the kernel at a time.
constexpr std::size_t batch_size = 4 * tls::record_size;

/// A server name may not be an address.
std::string server_name_for(const TlsSettings& settings, const Encryption::Names& names) {
    if (!settings.names_host) {
        return trust::server_name_of(names.channel);
    }
    const std::string host{names.host};
    in_addr address{};
    const bool is_address =
        host.find(':') != std::string::npos || inet_pton(AF_INET, host.c_str(), &address) == 1;
    return is_address ? "" : host;
}

Outcome<tls::Terms> terms_for(const TlsSettings& settings, const Encryption::Names& names) {
    Result<trust::Ciphers> ciphers = trust::parse_cipher_spec(settings.cipher);
    if (!ciphers) {
        return refuse(Reason::ssl_initialization_error, ciphers.error().message);
    }
    return tls::Terms{.label = settings.certificate_label.empty()
                                   ? tls::Label{"ibmwebspheremq" + std::string{names.user}, true}
                                   : tls::Label{settings.certificate_label},
                      .ciphers = std::move(*ciphers),
                      .server_name = server_name_for(settings, names),
                      .is_strict = settings.is_strict};
}

Outcome<void> check_server(const trust::Handshake& handshake, const TlsSettings& settings) {
    const Result<trust::PeerName> wanted = trust::PeerName::parse(settings.peer_name);
    if (!wanted || !handshake.peer || !wanted->matches(*handshake.peer)) {
        return refuse(Reason::ssl_peer_name_mismatch,
                      "the queue manager's certificate, '" +
                          trust::to_text(handshake.peer.value_or(trust::Certificate{}).subject) +
                          "', does not match the peer name '" + settings.peer_name + "'");
    }
    if (settings.reset_count != 0 && handshake.protocol != "TLS 1.3") {
        return refuse(Reason::ssl_key_reset_error,
                      "a key reset count needs TLS 1.3, and the connection has " +
                          std::string{handshake.protocol});
    }
    return {};
}

}  // namespace

Outcome<void> Encryption::start(Socket& socket, const TlsSettings& settings, const Names& names) {
    if (settings.cipher.empty()) {
        return {};
    }
    auto encryption = std::make_unique<Encryption>(socket, settings.reset_count);
    const auto keyring = tls::Keyring::load(settings.keys);
    const Outcome<void> started =
        keyring.and_then([&](const auto&) { return terms_for(settings, names); })
            .and_then([&](const auto& terms) { return encryption->shake_hands(**keyring, terms); })
            .and_then([&] { return check_server(encryption->session_.handshake(), settings); });
    if (started) {
        socket.encryption_ = std::move(encryption);
    } else {
        socket.shut_down();
    }
    return started;
}

Encryption::Encryption(Socket& socket, std::size_t reset_count)
    : socket_(socket),
      received_(std::make_unique_for_overwrite<std::byte[]>(batch_size)),
      reset_count_(reset_count) {}

Outcome<void> Encryption::shake_hands(const tls::Keyring& keyring, const tls::Terms& terms) {
    using Progress = tls::Session::Progress;
    for (;;) {
        const Outcome<Progress> progress = session_.shake_hands(unread_, encrypted_);
        Outcome<void> sent = flush();
        if (!progress) {
            return failure_of(progress);
        }
        if (!sent || progress == Progress::complete) {
            return sent;
        }
        const Outcome<void> ready =
            progress == Progress::needs_terms ? session_.set_terms(keyring, terms) : read_more();
        if (!ready) {
            return ready;
        }
    }
}

Outcome<void> Encryption::send(std::span<const wire::Outgoing::Part> parts) {
    for (const wire::Outgoing::Part& part : parts) {
        for (ByteView rest = part.bytes; !rest.empty();) {
            const ByteView next =
                rest.first(std::min(rest.size(), tls::record_size - record_.size()));
            record_.insert(record_.end(), next.begin(), next.end());
            rest = rest.subspan(next.size());
            if (record_.size() == tls::record_size) {
                if (const Outcome<void> sealed = seal_record(); !sealed) {
                    return sealed;
                }
            }
        }
    }
    return seal_record().and_then([&] { return flush(); });
}

Outcome<void> Encryption::seal_record() {
    if (record_.empty()) {
        return {};
    }
    const bool is_key_spent = reset_count_ != 0 && bytes_under_key_ >= reset_count_;
    bytes_under_key_ = (is_key_spent ? 0 : bytes_under_key_) + record_.size();
    return (is_key_spent ? session_.renew_keys() : Outcome<void>{})
        .and_then([&] { return session_.encrypt(record_, encrypted_); })
        .and_then([&] {
            record_.clear();
            return encrypted_.size() >= batch_size ? flush() : Outcome<void>{};
        });
}

Outcome<void> Encryption::flush() {
    for (MutableByteView left = encrypted_; !left.empty();) {
        iovec vector{left.data(), left.size()};
        const Outcome<std::size_t> sent = socket_.transfer(POLLOUT, {&vector, 1});
        if (!sent) {
            return failure_of(sent);
        }
        left = left.subspan(*sent);
    }
    encrypted_.clear();
    return {};
}

Outcome<std::size_t> Encryption::receive(MutableByteView place) {
    for (;;) {
        Outcome<std::size_t> size = decrypt(place);
        if (!size || *size > 0) {
            return size;
        }
        if (const Outcome<void> read = read_more(); !read) {
            return failure_of(read);
        }
    }
}

Outcome<std::size_t> Encryption::decrypt(MutableByteView place) {
    Outcome<std::size_t> size = session_.decrypt(unread_, place, encrypted_);
    if (!size && size.error().explanation.empty()) {
        size.error().explanation = "the queue manager closed the connection";
    }
    bytes_under_key_ += size.value_or(0);
    return size;
}

Outcome<void> Encryption::read_more() {
    iovec vector{received_.get(), batch_size};
    return socket_.transfer(POLLIN, {&vector, 1}).map([&](std::size_t size) {
        unread_ = {received_.get(), size};
    });
}

}  // namespace quoin::client
