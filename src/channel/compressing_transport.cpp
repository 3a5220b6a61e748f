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

}  // namespace quoin::channel
