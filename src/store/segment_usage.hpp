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

    /// The log has moved on from the segments before `first`, so they can only get emptier.
    void seal_before(SegmentNumber first);

    /// The sealed segments that have come to hold nothing since the last call.
    std::vector<SegmentNumber> take_emptied() { return std::exchange(emptied_, {}); }

    /// Only ever rises.
    [[nodiscard]] std::uint64_t bytes_released() const { return bytes_released_; }

    /// The segments that hold any live content.
    [[nodiscard]] const absl::btree_map<SegmentNumber, std::uint64_t>& live_bytes() const {
        return live_bytes_;
    }

    [[nodiscard]] std::uint64_t total_live_bytes() const;

private:
    absl::btree_map<SegmentNumber, std::uint64_t> live_bytes_;
    std::vector<SegmentNumber> emptied_;
    /// Zero during recovery, which reports nothing as emptied.
    SegmentNumber first_unsealed_ = 0;
    std::uint64_t bytes_released_ = 0;
};

}  // namespace quoin::store
