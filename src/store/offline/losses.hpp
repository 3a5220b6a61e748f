// What damage has cost a store, as far as what is left can tell.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/message.hpp"

namespace quoin::store {

/// Entries are missing from the log, and some of them may have been commits.
struct Gap {
    /// Where the last entry before it ends.
    Position start;
    /// Unknown if the log ends in it.
    std::optional<std::uint64_t> most_commits;
    /// Only messages with lower serials can have been named in it.
    Serial next_serial{};
};

/// A stretch of the checkpoint is missing, and with it the list of what was alive.
struct Hole {
    Position start;
    bool has_definitions = false;
    /// The keys on either side. Empty at either end.
    std::string key_before;
    std::string key_after;
    Serial first_serial{};
    Serial end_serial{};

    [[nodiscard]] bool has_messages() const { return first_serial < end_serial; }
    [[nodiscard]] bool covers(Serial serial) const {
        return first_serial <= serial && serial < end_serial;
    }
};

struct LostMessage {
    struct Identity {
        QueueId queue{};
        MessageId id;
    };

    Serial serial{};
    /// Unknown if that was lost too.
    std::optional<Identity> identity;
    std::string cause;
    /// Whether the log still has the commit that put it.
    bool has_known_unit = false;
};

/// A unit of work that put a message that is lost.
struct BrokenUnit {
    std::vector<Serial> lost;
    std::vector<Serial> other_puts;
    std::size_t gets = 0;
};

struct Losses {
    std::vector<Gap> gaps;
    std::vector<Hole> holes;
    std::vector<LostMessage> messages;
    std::vector<BrokenUnit> units;
};

}  // namespace quoin::store
