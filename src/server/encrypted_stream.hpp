// A stream after its TLS handshake. A long reply is encrypted only as fast as the socket takes it,
// so it neither holds the thread nor lies in memory twice. Only for its stream's thread.
#pragma once

#include <cstddef>
#include <deque>
#include <span>

#include "channel/service.hpp"
#include "net/stream.hpp"
#include "tls/session.hpp"

namespace quoin::server {

class EncryptedStream {
public:
    /// A thread's streams work in these, so that an idle one holds none.
    struct Buffers {
        Bytes decrypted;
        /// Small pieces are gathered here, to share a record.
        Bytes record;
        Bytes encrypted;
    };

    EncryptedStream(net::Stream& stream, tls::Session session, Buffers& buffers)
        : stream_(stream), session_(std::move(session)), buffers_(buffers) {}

    /// Gives the link all that these bytes complete, even if a failure follows. A failure's
    /// explanation is empty if the peer has closed in good order.
    Outcome<void> receive(ByteView bytes, channel::Link& link);

    /// As Transport's.
    void send(std::span<const channel::Piece> pieces);
    [[nodiscard]] std::size_t backlog() const { return waiting_bytes_ + stream_.backlog(); }
    void close();

    Outcome<void> renew_keys() { return session_.renew_keys(); }

    /// For a stream with no backlog, which is to go on elsewhere.
    tls::Session release() { return std::move(session_); }

    /// Sends more, once the stream has drained.
    void send_waiting();

private:
    /// Encrypts until the stream has a backlog, and returns the rest.
    ByteView take(ByteView bytes);
    void seal_record();
    void flush();

    net::Stream& stream_;
    tls::Session session_;
    Buffers& buffers_;
    std::deque<SharedBytes> waiting_;
    std::size_t waiting_bytes_ = 0;
    bool is_closed_ = false;
};

}  // namespace quoin::server
