#include "server/session.hpp"

#include <utility>

#include <fmt/core.h>

#include "mover/service.hpp"
#include "server/tls_service.hpp"

namespace quoin::server {

Session::Session(Surroundings& surroundings, net::Descriptor socket, channel::Peer peer)
    : surroundings_(surroundings),
      peer_(std::move(peer)),
      stream_(surroundings.loop, std::move(socket), *this) {}

Result<void> Session::start() {
    was_accepted_ = true;
    may_start_tls_ = surroundings_.tls != nullptr && peer_.kind == channel::Peer::Kind::tcp;
    return stream_.start().map([&] { make_link(); });
}

Result<void> Session::start(std::weak_ptr<Opener> opener, std::optional<HandshakePlan> plan) {
    opening_ = std::make_unique<Opening>(Opening{std::move(opener), std::move(plan)});
    return stream_.start().map([&] {
        if (!opening_->plan) {
            make_link();
            return;
        }
        start_handshake(tls::Role::client);
        handshaker_->receive({});
    });
}

void Session::make_link() {
    if (opening_) {
        const std::shared_ptr<Opener> opener = std::exchange(opening_, nullptr)->opener.lock();
        link_ = opener ? opener->on_opened(*this, peer_) : nullptr;
    } else if (peer_.kind == channel::Peer::Kind::tcp &&
               surroundings_.message_channels != nullptr) {
        link_ = surroundings_.message_channels->accept(*this, peer_);
    } else {
        link_ = surroundings_.service.accept(*this, peer_);
    }
    if (!link_) {
        close();
    }
}

void Session::start_handshake(tls::Role role) {
    handshaker_ = std::make_unique<Handshaker>(surroundings_.tls->handshakes(), stream_,
                                               static_cast<Handshaker::Handler&>(*this), role);
}

void Session::end_if_encrypted() {
    if (handshaker_) {
        handshaker_->give_up("REFRESH SECURITY TYPE(SSL) came in the middle of it");
    } else if (peer_.tls && link_) {
        link_->end_for_tls_refresh();
    }
}

std::size_t Session::backlog() const {
    if (moved_) {
        return moved_->backlog();
    }
    return encrypted_ ? encrypted_->backlog() : stream_.backlog();
}

void Session::on_bytes(ByteView bytes) {
    if (!surroundings_.is_receiving) {
        return;
    }
    if (std::exchange(may_start_tls_, false) && bytes.front() == tls::handshake_record) {
        link_.reset();
        start_handshake(tls::Role::server);
    }
    if (handshaker_) {
        handshaker_->receive(bytes);
        return;
    }
    encrypted_ ? decrypt(bytes) : link_->receive(bytes);
    if (!moved_ && peer_.kind == channel::Peer::Kind::tcp && !surroundings_.threads.is_empty()) {
        move_if_ready();
    }
}

void Session::move_if_ready() {
    mobile_link_ = stream_.is_open() && backlog() == 0 ? link_->if_ready_to_move() : nullptr;
    io::Thread* const thread = mobile_link_ != nullptr ? surroundings_.threads.choose() : nullptr;
    if (thread == nullptr) {
        return;
    }
    io::Cargo cargo{stream_.release(), std::nullopt, mobile_link_->move_out()};
    if (encrypted_) {
        cargo.encryption = std::exchange(encrypted_, nullptr)->release();
    }
    moved_ = std::make_unique<io::MovedSocket>(surroundings_.loop, *thread, std::move(cargo),
                                               static_cast<io::MovedSocket::Owner&>(*this));
}

void Session::decrypt(ByteView bytes) {
    if (const Outcome<void> received = encrypted_->receive(bytes, *link_); !received) {
        if (!received.error().explanation.empty()) {
            on_trouble(received.error().explanation);
        }
        close();
    }
}

void Session::on_trouble(std::string_view cause) {
    surroundings_.diagnostics.warning(fmt::format(
        "Ended connection {} {}: {}", was_accepted_ ? "from" : "to", peer_.address, cause));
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
    return opening_ ? *opening_->plan : surroundings_.tls->plan_for(requested_name);
}

void Session::on_secured(tls::Session session, ByteView unread) {
    peer_.tls = session.handshake();
    encrypted_ = std::make_unique<EncryptedStream>(stream_, std::move(session),
                                                   surroundings_.tls->buffers());
    // The bytes are the handshaker's.
    const std::unique_ptr<Handshaker> finished = std::move(handshaker_);
    make_link();
    if (link_) {
        on_bytes(unread);
    }
}

void Session::on_failed(const Refusal& refusal) {
    const bool is_about_files = refusal.reason == Reason::key_repository_error;
    const std::string account = fmt::format(
        "TLS handshake with {} failed: {}{}", peer_.address, refusal.explanation,
        is_about_files ? "; to change it: ALTER QMGR SSLKEYR('path') KEYRPWD('password')" : "");
    if (!opening_) {
        surroundings_.diagnostics.warning("The " + account);
    } else if (const std::shared_ptr<Opener> opener = opening_->opener.lock()) {
        opener->on_failed(refusal.reason, "the " + account);
    }
}

void Session::send(std::span<const channel::Piece> pieces) {
    if (moved_) {
        moved_->send(pieces);
    } else {
        encrypted_ ? encrypted_->send(pieces) : stream_.send(pieces);
    }
}

void Session::close() {
    if (moved_) {
        moved_->close();
    } else {
        encrypted_ ? encrypted_->close() : stream_.close();
    }
}

std::optional<wire::CompressionFigures> Session::compression_figures() const {
    return moved_ ? moved_->compression_figures() : std::nullopt;
}

void Session::forget_conversation(std::uint32_t conversation) {
    if (moved_) {
        moved_->forget_conversation(conversation);
    }
}

}  // namespace quoin::server
