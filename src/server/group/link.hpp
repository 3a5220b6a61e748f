// One TCP connection between two replicas: a TLS handshake with the group's key, and then frames,
// each after its length. The mesh owns it. Engine thread only.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "net/stream.hpp"
#include "server/encrypted_stream.hpp"

namespace quoin::server::group {

class Link final : private net::Stream::Handler, private channel::Link {
public:
    class Handler {
    public:
        virtual void on_secured(Link& link) = 0;
        virtual void on_frame(Link& link, ByteView frame) = 0;

        /// Nothing follows, and the link may be destroyed within this call.
        virtual void on_ended(Link& link) = 0;

    protected:
        ~Handler() = default;
    };

    Link(net::EventLoop& loop, net::Descriptor socket, tls::Role role,
         EncryptedStream::Buffers& buffers, Handler& handler);

    Result<void> start(const tls::SharedKey& key);

    /// Requires that it is secured.
    void send(ByteView head, ByteView body);

    /// No frame is given from now on, and `on_ended` soon follows. Only the first cause is kept.
    void close(std::string cause = {});

    /// Why it has ended, if that is known and worth telling.
    [[nodiscard]] const std::string& cause() const { return cause_; }

private:
    void on_bytes(ByteView bytes) override;
    void on_drained() override;
    void on_closed() override { handler_.on_ended(*this); }

    // What the encrypted stream hands its text to.
    void receive(ByteView bytes) override;
    void drained() override {}
    void end_for_tls_refresh() override {}

    void shake_hands(ByteView& bytes);

    /// Hands on the whole frames at the start, and says how many bytes they took.
    std::size_t take_frames(ByteView bytes);

    Handler& handler_;
    EncryptedStream::Buffers& buffers_;
    net::Stream stream_;
    /// There is one of these two.
    std::optional<tls::Session> handshake_;
    std::optional<EncryptedStream> encrypted_;
    Bytes unfinished_frame_;
    std::size_t records_with_these_keys_ = 0;
    std::string cause_;
};

}  // namespace quoin::server::group
