// The half of a moved socket that is on an I/O thread: the stream, its TLS and its compression.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "channel/service.hpp"
#include "net/stream.hpp"
#include "server/encrypted_stream.hpp"
#include "server/io/crossing.hpp"

namespace quoin::server::io {

class Carrier final : private net::Stream::Handler, private channel::Link {
public:
    Carrier(std::shared_ptr<Crossing> crossing, Cargo cargo);
    ~Carrier() override;

    Carrier(const Carrier&) = delete;
    Carrier& operator=(const Carrier&) = delete;

    void start();

    /// They are whole segments.
    void send(ByteView bytes);
    /// Confirms what it has been given, once the socket has taken it all.
    void confirm_when_sent();
    /// The link has had so many more bytes.
    void note_consumed(std::size_t size);
    void forget_conversation(std::uint32_t conversation);
    void close();
    /// For a link that knows of no backlog, and so takes all that it has sent to be on its way.
    void close_when_sent();

private:
    void on_bytes(ByteView bytes) override;
    void on_drained() override;
    void on_closed() override;

    void receive(ByteView bytes) override;
    void drained() override {}
    void end_for_tls_refresh() override {}

    /// Stops when the window is full, as a few bytes can stand for very many. It gives the rest.
    ByteView expand(ByteView bytes);
    void pass_on(Bytes bytes);
    void publish_figures();
    void tell(auto news);
    [[nodiscard]] std::size_t backlog() const;

    std::shared_ptr<Crossing> crossing_;
    net::Stream stream_;
    std::optional<EncryptedStream> encrypted_;
    std::unique_ptr<wire::Compression> compression_;
    wire::SegmentScanner scanner_;
    Bytes unexpanded_;
    std::size_t unconsumed_ = 0;
    std::size_t unconfirmed_ = 0;
    std::optional<TimerId> closing_timer_;
    bool owes_confirmation_ = false;
    bool is_blocked_ = false;
    bool is_malformed_ = false;
    /// Why TLS has failed, if it has.
    std::string trouble_;
};

}  // namespace quoin::server::io
