// A message from a transmission queue, made ready for the partner and cut into segments.
#pragma once

#include <cstdint>

#include "convert/form.hpp"
#include "engine/requests.hpp"
#include "message/transmission.hpp"

namespace quoin::mover {

class Line;

/// A message, and why it cannot be sent, if there is a reason.
struct Inspected {
    message::Transmission message;
    Outcome<void> fitness;
};

/// `queue_manager` is this one, to which a message that has no MQXQH is taken to be addressed.
Inspected unpack(engine::Delivery delivery, const QueueManagerName& queue_manager);

/// A segment that changed its length would no longer join the next, and what a cluster's
/// members send each other, a letter or a publication, has one form everywhere.
bool may_be_converted(const message::Transmission& message);

/// Whether a conversion would hold up the engine's thread.
bool is_slow_to_convert(const message::Transmission& message, const convert::Form& target);

/// CONVERT(YES). It keeps no state, so any thread may call it.
void convert_for_partner(Inspected& inspected, const convert::Form& target);

class Departure {
public:
    /// Takes a message in hand, unless it is longer than `limit` with its headers.
    Outcome<void> take(const message::Transmission& message, std::uint32_t limit);

    [[nodiscard]] bool is_in_hand() const { return is_in_hand_; }
    [[nodiscard]] std::uint32_t length() const { return length_; }

    void send_piece(Line& line, std::uint64_t batch, std::int32_t sequence_number);

private:
    /// It is kept from one message to the next, for its storage.
    Bytes headers_;
    SharedBytes data_;
    std::uint32_t length_ = 0;
    std::size_t data_sent_ = 0;
    std::uint32_t pieces_sent_ = 0;
    bool is_in_hand_ = false;
};

}  // namespace quoin::mover
