// How many bytes of each segment are still needed, and so which segments can go.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <absl/container/btree_map.h>

#include "store/position.hpp"

namespace quoin::store {

class SegmentUsage {
public:
    /// A read in progress adds its extent a second time, which keeps the file until it is over.
    void add(Extent extent) { live_bytes_[extent.start.segment] += extent.length; }
    void subtract(Extent extent);

    /// Recovery replays the segments from `first` on, so they stay whatever they hold. Those before
    /// it are needed only for the content in them.
    void replay_starts_at(SegmentNumber first);

    /// The segments that have become needless since the last call.
    std::vector<SegmentNumber> take_unused() { return std::exchange(unused_, {}); }

    [[nodiscard]] SegmentNumber first_replayed() const { return first_replayed_; }

    /// The segments that hold any live content.
    [[nodiscard]] const absl::btree_map<SegmentNumber, std::uint64_t>& live_bytes() const {
        return live_bytes_;
    }

private:
    absl::btree_map<SegmentNumber, std::uint64_t> live_bytes_;
    std::vector<SegmentNumber> unused_;
    /// Zero during recovery, which reports nothing as unused.
    SegmentNumber first_replayed_ = 0;
};

}  // namespace quoin::store
