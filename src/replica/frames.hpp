// What replicas tell each other. docs/replication-internals.md has the layouts.
//
// A later release may add kinds, and fields at the end of those that have no `body`.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "base/result.hpp"
#include "replica/raft/shim.h"
#include "replica/state_file.hpp"
#include "store/image.hpp"

namespace quoin::replica {

enum class Standing : std::uint8_t {
    /// It has no store.
    blank,
    /// It has the store of a queue manager that has been in no group.
    alone,
    member,
    /// It was a member, and its store cannot be opened.
    broken,
};

/// One replica, as the leader sees it.
struct Progress {
    std::string name;
    bool is_linked = false;
    /// Whether it has a vote, and could take over.
    bool is_in_sync = false;
    std::uint64_t backlog_bytes = 0;

    static auto fields(auto& self) {
        return std::tie(self.name, self.is_linked, self.is_in_sync, self.backlog_bytes);
    }
};

/// Opens each link, and is repeated for as long as that lasts.
struct Status {
    std::uint8_t store_format = store::format_version;
    Standing standing = Standing::blank;
    std::uint64_t group = 0;
    MemberId id = 0;
    std::uint64_t term = 0;
    Soundness soundness = Soundness::sound;
    bool is_full = false;

    // The rest are for a leader.
    bool is_leader = false;
    /// No replica needs the entries up to this one.
    std::uint64_t kept_after = 0;
    std::vector<Progress> progress = {};

    static auto fields(auto& self) {
        return std::tie(self.store_format, self.standing, self.group, self.id, self.term,
                        self.soundness, self.is_full, self.is_leader, self.kept_after,
                        self.progress);
    }
};

struct RaftFrame {
    RaftMessage message{};
    /// The entries of an append, just as they lie in the log.
    ByteView body = {};

    static auto fields(auto& self) {
        auto& message = self.message;
        return std::tie(message.type, message.term, message.index, message.index_term,
                        message.commit_index, message.rejected_index, message.is_trial,
                        message.is_invited, message.is_granted);
    }
};

/// A new leader will be silent for up to this long, while it starts its queue manager.
struct Patience {
    std::uint32_t milliseconds = 0;

    static auto fields(auto& self) { return std::tie(self.milliseconds); }
};

// The rest make a copy of the leader's store. Answers repeat the number of the attempt.

struct ImageRequest {
    std::uint32_t attempt = 0;

    static auto fields(auto& self) { return std::tie(self.attempt); }
};

struct ImageOffer {
    std::uint32_t attempt = 0;
    store::Image image = {};

    static auto fields(auto& self) {
        auto& image = self.image;
        return std::tie(self.attempt, image.manifest, image.segments, image.last_bytes,
                        image.last_entry.index, image.last_entry.term);
    }
};

struct PartRequest {
    std::uint32_t attempt = 0;
    std::uint32_t number = 0;

    static auto fields(auto& self) { return std::tie(self.attempt, self.number); }
};

struct Part {
    std::uint32_t attempt = 0;
    std::uint32_t number = 0;
    bool is_damaged = false;
    ByteView body = {};

    static auto fields(auto& self) { return std::tie(self.attempt, self.number, self.is_damaged); }
};

struct ImageRefusal {
    std::uint32_t attempt = 0;
    std::string cause = {};

    static auto fields(auto& self) { return std::tie(self.attempt, self.cause); }
};

/// A kind that this release does not know.
struct Unknown {
    static auto fields(auto& /*self*/) { return std::tie(); }
};

/// A frame's first byte is its place here.
using Frame = std::variant<Unknown, Status, RaftFrame, Patience, ImageRequest, ImageOffer,
                           PartRequest, Part, ImageRefusal>;

/// No replica sends more at once.
inline constexpr std::size_t largest_frame = 4 * 1024 * 1024;

struct EncodedFrame {
    Bytes head;
    /// It follows the head, and belongs to the frame.
    ByteView body;
};

EncodedFrame encode(const Frame& frame);

/// A body points into `bytes`.
Result<Frame> decode_frame(ByteView bytes);

}  // namespace quoin::replica
