// The flows of a channel between queue managers. docs/protocol.md says which parts are guesses.
#pragma once

#include <cstddef>
#include <cstdint>

#include "wire/control.hpp"

namespace quoin::wire {

/// `MSH `: starts every segment of a message, whose first segment goes on with the MQXQH.
struct MessageHeader {
    std::int32_t sequence_number = 0;
    /// Of the rest of this segment.
    std::uint32_t piece_length = 0;
    std::uint32_t piece_number = 0;
    /// Of the whole message, from its MQXQH on.
    std::uint32_t message_length = 0;

    static constexpr std::size_t size = 20;

    static void layout(auto& codec, auto& self) {
        codec.tag("MSH ");
        codec(self.sequence_number, self.piece_length, self.piece_number, self.message_length);
    }
};

/// The body of a resynchronisation, where it is the last number committed, and of a reset, where it
/// is the next to be used.
struct SequenceNumber {
    std::int32_t value = 0;

    static void layout(auto& codec, auto& self) {
        codec.customary(8);  // The length.
        codec(self.value);
    }
};

struct PingData {
    Bytes bytes;

    static void layout(Reader& reader, PingData& self) {
        const ByteView bytes = reader.raw(reader.read<std::uint32_t>());
        self.bytes.assign(bytes.begin(), bytes.end());
    }

    static void layout(Writer& writer, const PingData& self) {
        writer(static_cast<std::uint32_t>(self.bytes.size()));
        writer.raw(self.bytes);
    }
};

/// The body of a status that gives up a batch, and leaves the channel running.
struct BatchFailure {
    StatusCode code = StatusCode::batch_failure;
    /// From a receiver: how many of its messages to send again, as a batch of their own.
    std::int32_t acceptable_count = 0;

    static void layout(auto& codec, auto& self) {
        codec.customary(12);  // The length.
        codec(self.code, self.acceptable_count);
    }
};

}  // namespace quoin::wire
