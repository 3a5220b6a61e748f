// Stands before a socket, and compresses what is sent once that has been agreed. Engine thread
// only.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "channel/service.hpp"
#include "wire/compression/compression.hpp"

namespace quoin::channel {

class CompressingTransport final : public Transport {
public:
    explicit CompressingTransport(Transport& socket) : socket_(socket) {}

    /// `terms` name the peer's product. It does nothing if they have no compression.
    void start(const wire::InitialData& terms, Runtime& runtime);

    /// Null unless it has started, and again once the socket's own thread has taken that over.
    [[nodiscard]] wire::Compression* compression() const { return compression_.get(); }
    std::unique_ptr<wire::Compression> release() { return std::move(compression_); }

    /// The pieces are whole segments.
    void send(std::span<const Piece> pieces) override;

    [[nodiscard]] std::size_t backlog() const override { return socket_.backlog(); }
    void pause_reading() override { socket_.pause_reading(); }
    void resume_reading() override { socket_.resume_reading(); }
    void share_memory() override { socket_.share_memory(); }
    void close() override { socket_.close(); }
    [[nodiscard]] std::optional<wire::CompressionFigures> compression_figures() const override;
    void forget_conversation(std::uint32_t conversation) override;

private:
    Transport& socket_;
    std::unique_ptr<wire::Compression> compression_;
};

}  // namespace quoin::channel
