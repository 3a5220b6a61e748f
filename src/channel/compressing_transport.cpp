#include "channel/compressing_transport.hpp"

namespace quoin::channel {

void CompressingTransport::start(const wire::InitialData& terms, Runtime& runtime) {
    compression_ =
        wire::Compression::agreed_in(terms, [&runtime] { return runtime.steady_time(); });
}

void CompressingTransport::send(std::span<const Piece> pieces) {
    if (!compression_) {
        socket_.send(pieces);
        return;
    }
    const Bytes compressed = compression_->compress(pieces);
    const Piece piece{compressed};
    socket_.send({&piece, 1});
}

std::optional<wire::CompressionFigures> CompressingTransport::compression_figures() const {
    return compression_ ? compression_->figures() : socket_.compression_figures();
}

void CompressingTransport::forget_conversation(std::uint32_t conversation) {
    compression_ ? compression_->forget(conversation) : socket_.forget_conversation(conversation);
}

}  // namespace quoin::channel
