// How much more may be sent to one handle's read-ahead buffer: the room that the client last
// reported, less the messages that had not reached it by then.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace quoin::channel {

class ReadAheadWindow {
public:
    /// The client had this much room when it had received so many messages on its conversation.
    void update(std::uint32_t received, std::int32_t room) {
        // The numbers wrap.
        std::erase_if(in_flight_, [&](const Sent& sent) {
            return static_cast<std::int32_t>(received - sent.number) >= 0;
        });
        room_ = std::min(room, most_room);
        for (const Sent& sent : in_flight_) {
            room_ -= sent.size;
        }
    }

    /// The client has shown in another way that it has every message.
    void note_all_arrived() { in_flight_.clear(); }

    void note_sent(std::uint32_t number, std::uint32_t data_length) {
        in_flight_.push_back({number, descriptor_size + data_length});
        room_ -= in_flight_.back().size;
    }

    /// Any room is enough for one more message, whatever its size.
    [[nodiscard]] bool has_room() const { return room_ > 0; }
    [[nodiscard]] bool has_all_arrived() const { return in_flight_.empty(); }

private:
    /// Bounds the socket's backlog, and how long one consumer can keep the engine's thread.
    static constexpr std::int32_t most_room = 256 * 1024;
    static constexpr std::int64_t descriptor_size = 364;

    struct Sent {
        std::uint32_t number;
        std::int64_t size;
    };

    std::vector<Sent> in_flight_;
    std::int64_t room_ = 0;
};

}  // namespace quoin::channel
