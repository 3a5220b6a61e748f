// One socket, joined to its channel link. If the first byte on an accepted TCP socket begins a TLS
// handshake, the link is made afresh when that is over. Once the link has agreed its terms, a TCP
// socket moves to an I/O thread, if there are any. Engine thread only.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "channel/mobile_link.hpp"
#include "channel/service.hpp"
#include "net/stream.hpp"
#include "server/encrypted_stream.hpp"
#include "server/handshaker.hpp"
#include "server/io/moved_socket.hpp"

namespace quoin::mover {
class Service;
}

namespace quoin::server {

class TlsService;

class Session final : private io::MovedSocket::Owner,
                      private Handshaker::Handler,
                      private channel::Transport {
public:
    /// It outlives the sessions.
    struct Surroundings {
        net::EventLoop& loop;
        Diagnostics& diagnostics;
        channel::Service& service;
        /// Without it, no other queue manager is served.
        mover::Service* message_channels;
        TlsService* tls;
        io::Threads& threads;
        /// Destroys a session whose socket has ended.
        Callback<const Session*> remove;
        bool is_receiving = true;
    };

    Session(Surroundings& surroundings, net::Descriptor socket, channel::Peer peer);

    /// Whoever has opened a socket from this end. It hears one of the two, once.
    class Opener {
    public:
        virtual std::unique_ptr<channel::Link> on_opened(channel::Transport& transport,
                                                         channel::Peer peer) = 0;
        /// The TLS handshake has failed.
        virtual void on_failed(Reason reason, std::string cause) = 0;

    protected:
        ~Opener() = default;
    };

    /// Starts to serve a socket that was accepted.
    Result<void> start();

    /// Starts one that was opened, with a handshake if there is a plan for one. If the opener has
    /// gone by the end of that, the socket is closed.
    Result<void> start(std::weak_ptr<Opener> opener, std::optional<HandshakePlan> plan);

    void end_if_encrypted();

    /// Whether any of what it has sent may not have reached the kernel.
    bool has_unsent() { return moved_ ? moved_->may_have_unsent() : backlog() > 0; }

private:
    void on_bytes(ByteView bytes) override;
    void on_drained() override;
    void on_closed() override;
    void on_malformed(const Error& error) override { mobile_link_->on_malformed(error); }
    void on_trouble(std::string_view cause) override;

    HandshakePlan plan_for(std::string_view requested_name) override;
    void on_secured(tls::Session session, ByteView unread) override;
    void on_failed(const Refusal& refusal) override;

    void send(std::span<const channel::Piece> pieces) override;
    [[nodiscard]] std::size_t backlog() const override;
    void pause_reading() override { moved_ ? moved_->pause_reading() : stream_.pause_reading(); }
    void resume_reading() override { moved_ ? moved_->resume_reading() : stream_.resume_reading(); }
    void share_memory() override { stream_.share_memory(); }
    void close() override;
    [[nodiscard]] std::optional<wire::CompressionFigures> compression_figures() const override;
    void forget_conversation(std::uint32_t conversation) override;

    void make_link();
    void start_handshake(tls::Role role);
    void decrypt(ByteView bytes);
    void move_if_ready();

    Surroundings& surroundings_;
    channel::Peer peer_;
    net::Stream stream_;
    /// At most one of these three is set, and there is no link beside a handshaker.
    std::unique_ptr<Handshaker> handshaker_;
    std::unique_ptr<EncryptedStream> encrypted_;
    std::unique_ptr<io::MovedSocket> moved_;
    std::unique_ptr<channel::Link> link_;
    /// The link, once the socket has moved.
    channel::MobileLink* mobile_link_ = nullptr;
    bool may_start_tls_ = false;
    bool was_accepted_ = false;

    struct Opening {
        std::weak_ptr<Opener> opener;
        std::optional<HandshakePlan> plan;
    };
    /// Set until a socket that was opened from this end has its link.
    std::unique_ptr<Opening> opening_;
};

}  // namespace quoin::server
