#include "engine/transit/saved_channel.hpp"

#include "base/codec.hpp"

namespace quoin::engine {
namespace {

constexpr std::uint8_t saved_channel_format = 1;

}  // namespace

std::string key_of(const SavedChannel& saved) {
    std::string key = std::string{saved_channel_prefix}.append(saved.channel.view());
    if (saved.direction == Direction::receiving) {
        // No name has a blank in it.
        key.append(" ").append(saved.partner.view());
    }
    return key;
}

Bytes encode(const SavedChannel& saved) {
    const Doubt doubt = saved.doubt.value_or(Doubt{});
    Bytes stored;
    Encoder{stored}(saved_channel_format, saved.channel, saved.direction, saved.partner,
                    std::string_view{saved.connection_name}, saved.committed.sequence_number,
                    saved.committed.id, saved.queue, doubt.mark.sequence_number, doubt.mark.id,
                    doubt.message_count, saved.reset.value_or(0),
                    static_cast<std::uint8_t>(saved.resumes));
    return stored;
}

Result<SavedChannel> decode_saved_channel(ByteView stored) {
    Decoder decoder{stored};
    if (decoder.read<std::uint8_t>() != saved_channel_format) {
        return fail("the saved state of a channel has an unknown format");
    }
    SavedChannel saved;
    std::string_view connection_name;
    Doubt doubt;
    std::int32_t reset = 0;
    std::uint8_t resumes = 0;
    decoder(saved.channel, saved.direction, saved.partner, connection_name,
            saved.committed.sequence_number, saved.committed.id, saved.queue,
            doubt.mark.sequence_number, doubt.mark.id, doubt.message_count, reset, resumes);
    if (!decoder.ok() || !decoder.at_end() || saved.direction > Direction::receiving) {
        return fail("the saved state of a channel is malformed");
    }
    saved.connection_name = connection_name;
    saved.doubt = doubt.mark.id != 0 ? std::optional{doubt} : std::nullopt;
    saved.reset = reset != 0 ? std::optional{reset} : std::nullopt;
    saved.resumes = resumes != 0;
    return saved;
}

}  // namespace quoin::engine
