// Frees old segments that are mostly dead, by appending what still lives in them to the log.
// Without it, each message that lingers would keep a whole segment.
//
// Engine thread only. It reads on the housekeeping lane.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "store/catalog.hpp"
#include "store/log.hpp"

namespace quoin::store {

class Compactor {
public:
    Compactor(const Surroundings& surroundings, Catalog& catalog, Log& log)
        : surroundings_(surroundings), catalog_(catalog), log_(log) {}

    [[nodiscard]] bool is_busy() const { return busy_; }

    /// Whether the last round got anywhere, and so may have left more than its budget allowed.
    [[nodiscard]] bool has_moved_any() const { return has_moved_any_; }

    struct Terms {
        /// Only segments before this one can be freed.
        SegmentNumber first_replayed;
        /// The most to copy.
        std::uint64_t budget;
        /// A round looks at every message, which less waste than this would not pay for.
        std::uint64_t least_waste;
    };

    /// Starts a round, unless it would gain too little.
    void begin(const Terms& terms);

private:
    struct Move {
        Serial serial;
        std::uint32_t number;
        Extent from;
        /// The record to append, once it has been read.
        Outcome<Bytes> record;
    };

    void sweep();
    bool gather(const Message& message, std::vector<Move>& moves, std::size_t& bytes) const;
    void append(const Move& move);
    void go_on();

    const Surroundings& surroundings_;
    Catalog& catalog_;
    Log& log_;

    bool busy_ = false;
    bool has_moved_any_ = false;
    bool reached_end_ = false;
    Serial next_serial_{};
    absl::flat_hash_set<SegmentNumber> victims_;
    /// Segments that are damaged. They stay as they are, for whoever investigates.
    absl::flat_hash_set<SegmentNumber> unreadable_;
};

}  // namespace quoin::store
