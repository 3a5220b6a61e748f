// What one member's repository writes to another's, as the data of an ordinary persistent message.
// docs/protocol.md has the layout.
#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "cluster/record.hpp"

namespace quoin::cluster {

/// What a partial repository asks about: the queues and the member that have this name.
using Name = ShortText<48, struct NameTag>;

struct Letter {
    ClusterName cluster;
    /// The writer's name is not here, because only the channel can vouch for that.
    MemberId writer;
    /// From 1 for each reader, so that a lost letter is noticed.
    std::uint64_t number = 0;

    /// The writer is a full repository.
    bool is_full = false;
    /// It takes the reader for one, and wants to be kept current.
    bool subscribes = false;
    /// It is telling everything again from here on, and its earlier questions have lapsed.
    bool is_fresh = false;
    /// It wants the reader to do the same.
    bool wants_retelling = false;
    /// With this, it has told all that it had to tell.
    bool is_complete = false;

    std::vector<Record> records;
    std::vector<Name> questions;
    /// The reader has now been sent all that is known of these.
    std::vector<Name> answers;

    friend bool operator==(const Letter&, const Letter&) = default;
};

Bytes encode(const Letter& letter);

/// What a newer release has added is left out.
Result<Letter> decode_letter(ByteView bytes);

}  // namespace quoin::cluster
