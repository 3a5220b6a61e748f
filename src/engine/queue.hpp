// A queue of any kind, as it is now. Handles and units of work share it with the directory, so that
// one that is deleted under them is still there to say so.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <cmqc.h>

#include "base/names.hpp"
#include "engine/activity.hpp"
#include "engine/message_index.hpp"
#include "engine/waiters.hpp"
#include "objects/definition.hpp"

namespace quoin::engine {

/// Whether it defines a local queue of this MQQDT_ type.
inline bool has_definition_type(const objects::Definition& definition, std::int32_t type) {
    return definition.kind() == objects::Kind::local_queue &&
           definition.integer(MQIA_DEFINITION_TYPE) == type;
}

inline bool is_temporary(const objects::Definition& definition) {
    return has_definition_type(definition, MQQDT_TEMPORARY_DYNAMIC);
}

/// What few queues ask of a put. It is worked out when they are defined, so the rest pay nothing.
struct PutRules {
    /// CAPEXPRY, in tenths of a second.
    std::optional<std::int32_t> expiry_cap;
    /// MAXFSIZE.
    std::int64_t byte_limit = INT64_MAX;
    /// Whether it has a STREAMQ.
    bool streams = false;
};

/// What depth events and MQCMD_RESET_Q_STATS report is counted from the last of either.
struct StatisticsInterval {
    WallTime began;
    std::int64_t earlier_puts = 0;
    std::int64_t earlier_gets = 0;
    std::int32_t highest_depth = 0;
};

class Handle;
struct SharedMarks;

struct Queue {
    objects::Definition definition;
    store::QueueId id{};
    bool deleted = false;
    /// Rises with each change that the handles then open cannot survive.
    std::uint32_t generation = 0;
    /// Handles that name this queue or lead to it.
    std::int32_t handle_count = 0;
    PutRules put_rules;

    // The rest is for local queues.

    MessageIndex available;
    /// Messages whose content is damaged. They count in the depth, and only a purge removes them.
    std::vector<const store::Message*> set_aside;
    Waiters waiters;
    /// Who has locked which of the available messages.
    absl::btree_map<Rank, const Handle*> locks;
    /// Null until it is first opened with MQOO_CO_OP.
    std::shared_ptr<SharedMarks> shared_marks;
    /// Counts puts from when they are accepted, and stops counting gets when they are made.
    std::int32_t depth = 0;
    /// The same for triggering, except that a put counts only once it is staged.
    std::array<std::int32_t, highest_priority + 1> depth_by_priority{};
    /// The data of the messages that count in the depth.
    std::int64_t bytes = 0;
    std::optional<SteadyTime> last_triggered;
    /// Handles that keep triggering off while they are open. The definition does not record that,
    /// so a crash ends it too, and what an administrator sets meanwhile is what remains.
    std::vector<const Handle*> trigger_holders;
    /// Puts and gets that are neither safely committed nor backed out.
    std::int64_t uncommitted = 0;
    std::int32_t input_count = 0;
    std::int32_t output_count = 0;
    /// As `handle_count` and `generation`, for the handles that lead here because of DEFXMITQ.
    std::int32_t default_route_count = 0;
    std::uint32_t default_route_generation = 0;
    bool is_open_exclusively = false;
    /// Its NOTRIGGER was set by a DEPTH trigger, and nobody has altered it since.
    bool was_disarmed_by_trigger = false;
    /// The last copy did not reach its STREAMQ, and the log has told of that.
    bool is_missing_copies = false;
    QueueActivity activity;
    StatisticsInterval interval;
    /// Whether QDPHIEV is enabled, and whether QDPLOEV is.
    bool reports_high_depth = false;
    bool reports_low_depth = false;
    /// Whether it is the command server's or the repository's, whose messages bear vouchers.
    bool is_command_queue = false;
    /// Whether the repository reads it, or a cluster's channels do.
    bool serves_cluster = false;
    /// It is in no directory, and stands for a queue that only other members of a cluster have.
    bool is_stand_in = false;

    [[nodiscard]] std::string_view name() const { return definition.name(); }
    [[nodiscard]] bool is(objects::Kind kind) const { return definition.kind() == kind; }

    [[nodiscard]] bool is_triggered() const {
        return definition.integer(MQIA_TRIGGER_CONTROL) == MQTC_ON && trigger_holders.empty();
    }

    /// Counts a stored message in or out, by +1 or -1, everywhere but in the depth.
    void tally(const store::Message& message, std::int32_t change) {
        depth_by_priority.at(message.summary.priority) += change;
        bytes += change * std::int64_t{message.body_size};
    }

    /// Takes an available message off the queue. What becomes of it is the caller's business.
    void take(const store::Message& message) {
        available.erase(message);
        --depth;
        tally(message, -1);
    }

    /// An attribute's value, which for a few is part of the state above.
    [[nodiscard]] objects::Value value(objects::Selector selector) const;

    /// The definition with those filled in.
    [[nodiscard]] objects::Definition describe() const;

    /// The MQSC command that would give it `setting`, for an explanation.
    [[nodiscard]] std::string alter_command(std::string_view setting) const;
};

using QueueReference = std::shared_ptr<Queue>;

}  // namespace quoin::engine
