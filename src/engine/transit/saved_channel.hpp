// What the store keeps of a message channel, so that its two ends can agree on what has crossed.
// docs/storage-format.md has the stored form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/names.hpp"
#include "base/result.hpp"

namespace quoin::engine {

/// Where a batch ended. Before the first, both are zero.
struct BatchMark {
    /// Of its last message.
    std::int32_t sequence_number = 0;
    /// What IBM calls the LUWID.
    std::uint64_t id = 0;

    friend bool operator==(const BatchMark&, const BatchMark&) = default;
};

/// A batch that the receiver has been asked to commit, and may or may not have. The store holds
/// its messages under its id, which no XA branch has for its number.
struct Doubt {
    BatchMark mark;
    std::int32_t message_count = 0;

    friend bool operator==(const Doubt&, const Doubt&) = default;
};

enum class Direction : std::uint8_t { sending, receiving };

/// A sending channel has one of these. A receiving one has one for each partner.
struct SavedChannel {
    ChannelName channel;
    Direction direction = Direction::sending;
    QueueManagerName partner;
    std::string connection_name;
    BatchMark committed;

    // Only for sending.
    QueueName queue;
    std::optional<Doubt> doubt;
    /// RESET CHANNEL: the number that the next message is to have, once the receiver knows.
    std::optional<std::int32_t> reset;
    /// It has been started and has not ended since, so a restart starts it again.
    bool resumes = false;

    friend bool operator==(const SavedChannel&, const SavedChannel&) = default;
};

inline constexpr std::string_view saved_channel_prefix = "channel-state/";

std::string key_of(const SavedChannel& saved);
Bytes encode(const SavedChannel& saved);
Result<SavedChannel> decode_saved_channel(ByteView stored);

}  // namespace quoin::engine
