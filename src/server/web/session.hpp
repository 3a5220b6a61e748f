// One socket of the HTTP port, joined to its conversation. The first byte tells whether it speaks
// TLS. Engine thread only.
#pragma once

#include <memory>
#include <optional>

#include "http/conversation.hpp"
#include "net/stream.hpp"
#include "server/encrypted_stream.hpp"
#include "server/handshaker.hpp"

namespace quoin::server {

class TlsService;

class WebSession final : private net::Stream::Handler,
                         private Handshaker::Handler,
                         private http::Transport,
                         private channel::Link {
public:
    /// It outlives the sessions.
    struct Surroundings {
        net::EventLoop& loop;
        Diagnostics& diagnostics;
        http::Site& site;
        /// Null if only plain HTTP is understood.
        TlsService* tls;
        /// Whether a self-signed certificate stands in while there is no key repository.
        bool may_sign_itself;
        /// Destroys a session whose socket has ended.
        Callback<const WebSession*> remove;
    };

    WebSession(Surroundings& surroundings, net::Descriptor socket, http::Peer peer);

    Result<void> start();

    /// Closes the socket, once any request in progress has been answered.
    void wind_down();

    /// Since when it has waited for its peer. Unset while it answers, and once it is winding down.
    [[nodiscard]] std::optional<SteadyTime> waiting_since() const;

    [[nodiscard]] std::size_t backlog() const override;

private:
    void on_bytes(ByteView bytes) override;
    void on_drained() override;
    void on_closed() override;

    HandshakePlan plan_for(std::string_view requested_name) override;
    void on_secured(tls::Session session, ByteView unread) override;
    void on_failed(const Refusal& refusal) override;

    void send(ByteView head, const SharedBytes& body) override;
    [[nodiscard]] bool is_open() const override { return stream_.is_open(); }
    void set_reading(bool is_wanted) override;
    void close() override { encrypted_ ? encrypted_->close() : stream_.close(); }

    // What the encrypted stream hands its text to.
    void receive(ByteView bytes) override { conversation_->receive(bytes); }
    void drained() override { conversation_->drained(); }
    void end_for_tls_refresh() override { wind_down(); }

    void begin_conversation();

    Surroundings& surroundings_;
    http::Peer peer_;
    net::Stream stream_;
    SteadyTime accepted_;
    /// There is either a handshaker or a conversation.
    std::unique_ptr<Handshaker> handshaker_;
    std::unique_ptr<EncryptedStream> encrypted_;
    std::unique_ptr<http::Conversation> conversation_;
    bool may_start_tls_ = surroundings_.tls != nullptr;
    bool is_winding_down_ = false;
};

}  // namespace quoin::server
