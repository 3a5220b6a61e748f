#include "server/web/session.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "server/tls_service.hpp"

namespace quoin::server {

WebSession::WebSession(Surroundings& surroundings, net::Descriptor socket, http::Peer peer)
    : surroundings_(surroundings),
      peer_(std::move(peer)),
      stream_(surroundings.loop, std::move(socket), *this),
      accepted_(surroundings.loop.steady_time()) {}

Result<void> WebSession::start() {
    return stream_.start().map([&] { begin_conversation(); });
}

void WebSession::begin_conversation() {
    conversation_ = std::make_unique<http::Conversation>(
        surroundings_.site, static_cast<http::Transport&>(*this), surroundings_.loop, peer_);
}

void WebSession::wind_down() {
    is_winding_down_ = true;
    conversation_ ? conversation_->wind_down() : stream_.close();
}

std::optional<SteadyTime> WebSession::waiting_since() const {
    if (is_winding_down_) {
        return std::nullopt;
    }
    return conversation_ ? conversation_->waiting_since() : accepted_;
}

std::size_t WebSession::backlog() const {
    return encrypted_ ? encrypted_->backlog() : stream_.backlog();
}

void WebSession::on_bytes(ByteView bytes) {
    if (std::exchange(may_start_tls_, false) && bytes.front() == tls::handshake_record) {
        conversation_.reset();
        handshaker_ = std::make_unique<Handshaker>(surroundings_.tls->handshakes(), stream_,
                                                   static_cast<Handshaker::Handler&>(*this),
                                                   tls::Role::server);
    }
    if (handshaker_) {
        handshaker_->receive(bytes);
    } else if (!encrypted_) {
        receive(bytes);
    } else if (!encrypted_->receive(bytes, *this)) {
        close();
    }
}

void WebSession::on_drained() {
    if (encrypted_) {
        encrypted_->send_waiting();
    }
    if (conversation_ && backlog() == 0) {
        drained();
    }
}

void WebSession::on_closed() {
    const auto remove = [this] { surroundings_.remove(this); };
    handshaker_ ? handshaker_->on_closed(remove) : remove();
}

HandshakePlan WebSession::plan_for(std::string_view /*requested_name*/) {
    return surroundings_.tls->plan_for_web(surroundings_.may_sign_itself);
}

void WebSession::on_secured(tls::Session session, ByteView unread) {
    peer_.is_encrypted = true;
    encrypted_ = std::make_unique<EncryptedStream>(stream_, std::move(session),
                                                   surroundings_.tls->buffers());
    begin_conversation();
    // The bytes are the handshaker's.
    const std::unique_ptr<Handshaker> finished = std::move(handshaker_);
    if (!is_winding_down_) {
        on_bytes(unread);
    }
}

void WebSession::on_failed(const Refusal& refusal) {
    surroundings_.diagnostics.warning(
        fmt::format("The TLS handshake with {} on the HTTP port failed: {}", peer_.address,
                    refusal.explanation));
}

void WebSession::send(ByteView head, const SharedBytes& body) {
    const std::array<channel::Piece, 2> both{{{head}, {body.view(), &body}}};
    const auto pieces = std::span{both}.first(body.empty() ? 1 : 2);
    encrypted_ ? encrypted_->send(pieces) : stream_.send(pieces);
}

void WebSession::set_reading(bool is_wanted) {
    is_wanted ? stream_.resume_reading() : stream_.pause_reading();
}

}  // namespace quoin::server
