// Joins the segments of one message.
#pragma once

#include <cstdint>
#include <optional>

#include "base/result.hpp"
#include "wire/transfer.hpp"

namespace quoin::mover {

class Joiner {
public:
    struct Whole {
        std::int32_t sequence_number = 0;
        SharedBytes bytes;
    };

    /// Gives the message once its last segment has come. A message over `limit` is refused at its
    /// first, and memory follows what has arrived, not what was announced.
    Result<std::optional<Whole>> add(const wire::Segment& segment, std::uint32_t limit);

    [[nodiscard]] bool is_within_message() const { return piece_count_ > 0; }

private:
    wire::MessageHeader first_;
    Bytes bytes_;
    std::uint32_t piece_count_ = 0;
};

}  // namespace quoin::mover
