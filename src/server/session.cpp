#include "server/session.hpp"

#include <utility>

#include <fmt/core.h>

#include "server/tls_service.hpp"

namespace quoin::server {

Session::Session(Surroundings& surroundings, net::Descriptor socket, channel::Peer peer)
    : surroundings_(surroundings),
      peer_(std::move(peer)),
      stream_(surroundings.loop, std::move(socket), *this),
      may_start_tls_(surroundings.tls != nullptr && peer_.kind == channel::Peer::Kind::tcp) {}

Result<void> Session::start() {
    return stream_.start().map([&] { link_ = surroundings_.service.accept(*this, peer_); });
}

void Session::end_if_encrypted() {
    if (handshaker_) {
        handshaker_->give_up("REFRESH SECURITY TYPE(SSL) came in the middle of it");
    } else if (encrypted_) {
        link_->end_for_tls_refresh();
    }
}

std::size_t Session::backlog() const {
    return encrypted_ ? encrypted_->backlog() : stream_.backlog();
}

void Session::on_bytes(ByteView bytes) {
    if (!surroundings_.is_receiving) {
        return;
    }
    if (std::exchange(may_start_tls_, false) && bytes.front() == tls::handshake_record) {
        link_.reset();
        handshaker_ = std::make_unique<Handshaker>(surroundings_.tls->handshakes(), stream_,
                                                   static_cast<Handshaker::Handler&>(*this),
                                                   tls::Role::server);
    }
    if (handshaker_) {
        handshaker_->receive(bytes);
    } else if (encrypted_) {
        decrypt(bytes);
    } else {
        link_->receive(bytes);
    }
}

void Session::decrypt(ByteView bytes) {
    if (const Outcome<void> received = encrypted_->receive(bytes, *link_); !received) {
        if (!received.error().explanation.empty()) {
            surroundings_.diagnostics.warning(fmt::format(
                "Ended connection from {}: {}", peer_.address, received.error().explanation));
        }
        close();
    }
}

void Session::on_drained() {
    if (encrypted_) {
        encrypted_->send_waiting();
    }
    if (link_ && backlog() == 0) {
        link_->drained();
    }
}

void Session::on_closed() {
    const auto remove = [this] { surroundings_.remove(this); };
    handshaker_ ? handshaker_->on_closed(remove) : remove();
}

HandshakePlan Session::plan_for(std::string_view requested_name) {
    return surroundings_.tls->plan_for(requested_name);
}

void Session::on_secured(tls::Session session, ByteView unread) {
    peer_.tls = session.handshake();
    encrypted_ = std::make_unique<EncryptedStream>(stream_, std::move(session),
                                                   surroundings_.tls->buffers());
    link_ = surroundings_.service.accept(*this, peer_);
    // The bytes are the handshaker's.
    const std::unique_ptr<Handshaker> finished = std::move(handshaker_);
    on_bytes(unread);
}

void Session::on_failed(const Refusal& refusal) {
    const bool is_about_files = refusal.reason == Reason::key_repository_error;
    surroundings_.diagnostics.warning(fmt::format(
        "The TLS handshake with {} failed: {}{}", peer_.address, refusal.explanation,
        is_about_files ? "; to change it: ALTER QMGR SSLKEYR('path') KEYRPWD('password')" : ""));
}

void Session::send(std::span<const channel::Piece> pieces) {
    encrypted_ ? encrypted_->send(pieces) : stream_.send(pieces);
}

}  // namespace quoin::server
