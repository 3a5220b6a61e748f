#include "client/compressor.hpp"

namespace quoin::client {
namespace {

tl::unexpected<Refusal> broken(const Error& error) {
    return refuse(Reason::connection_broken,
                  "the server does not follow MQ's protocol: " + error.message);
}

}  // namespace

Outcome<void> Compressor::send(Socket& socket, std::span<const wire::Outgoing::Part> parts) {
    const Bytes compressed = compression_->compress(parts);
    const wire::Outgoing::Part whole{compressed};
    return socket.send({&whole, 1});
}

Outcome<void> Compressor::expand_next(Socket& socket) {
    if (socket.has_put_back()) {
        return {};
    }
    const Outcome<ByteView> prefix = socket.peek(wire::segment_prefix_size);
    if (!prefix) {
        return failure_of(prefix);
    }
    const Result<std::size_t> length = wire::segment_length(*prefix, wire::largest_segment);
    const Outcome<ByteView> bytes = length ? socket.peek(*length) : broken(length.error());
    if (!bytes) {
        return failure_of(bytes);
    }
    const Result<ByteView> whole = compression_->expand(*bytes, buffer_);
    if (!whole) {
        return broken(whole.error());
    }
    // One that was not compressed stays where it is: the socket reads no more until it is used up.
    socket.skip(*length);
    socket.put_back(*whole);
    return {};
}

}  // namespace quoin::client
