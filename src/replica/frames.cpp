#include "replica/frames.hpp"

#include <algorithm>
#include <functional>

#include "replica/fields.hpp"

namespace quoin::replica {
namespace {

template <std::size_t place = 1>
Frame frame_of_kind(std::size_t kind) {
    if constexpr (place == std::variant_size_v<Frame>) {
        return Unknown{};
    } else {
        return kind == place ? Frame{std::in_place_index<place>} : frame_of_kind<place + 1>(kind);
    }
}

bool makes_sense(const auto& /*frame*/) {
    return true;
}

/// The library ends the process if it is given what no server of its own would send.
bool makes_sense(const RaftFrame& frame) {
    const RaftMessage& message = frame.message;
    return message.type >= raft_type_append && message.type <= raft_type_timeout_now &&
           message.term > 0 && (message.type != raft_type_append || message.index_term > 0);
}

bool makes_sense(const ImageOffer& offer) {
    const store::Image& image = offer.image;
    return image.manifest.is_plausible() && !image.segments.empty() && image.segments.front() > 0 &&
           std::ranges::adjacent_find(image.segments, std::greater_equal{}) ==
               image.segments.end() &&
           image.last_bytes > 0 && image.last_bytes <= image.manifest.segment_bytes &&
           image.last_bytes % store::block_size == 0;
}

}  // namespace

EncodedFrame encode(const Frame& frame) {
    EncodedFrame encoded;
    encoded.head.reserve(64);
    Encoder encoder{encoded.head};
    encoder(static_cast<std::uint8_t>(frame.index()));
    std::visit(
        [&](const auto& content) {
            put_fields(encoder, content);
            if constexpr (requires { content.body; }) {
                encoded.body = content.body;
            }
        },
        frame);
    return encoded;
}

Result<Frame> decode_frame(ByteView bytes) {
    Decoder decoder{bytes};
    Frame frame = frame_of_kind(decoder.read<std::uint8_t>());
    const bool is_sound = std::visit(
        [&](auto& content) {
            get_fields(decoder, content);
            if constexpr (requires { content.body; }) {
                content.body = decoder.rest();
            }
            return decoder.ok() && makes_sense(std::as_const(content));
        },
        frame);
    if (!is_sound) {
        return fail("a frame is malformed");
    }
    return frame;
}

}  // namespace quoin::replica
