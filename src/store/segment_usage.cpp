#include "store/segment_usage.hpp"

#include "base/invariant.hpp"

namespace quoin::store {

void SegmentUsage::subtract(Extent extent) {
    if (extent.length == 0) {
        return;
    }
    const auto found = live_bytes_.find(extent.start.segment);
    invariant(found != live_bytes_.end() && found->second >= extent.length,
              "only live bytes are released");
    found->second -= extent.length;
    bytes_released_ += extent.length;
    if (found->second == 0) {
        live_bytes_.erase(found);
        if (extent.start.segment < first_unsealed_) {
            emptied_.push_back(extent.start.segment);
        }
    }
}

std::uint64_t SegmentUsage::total_live_bytes() const {
    std::uint64_t total = 0;
    for (const auto& [segment, bytes] : live_bytes_) {
        total += bytes;
    }
    return total;
}

void SegmentUsage::seal_before(SegmentNumber first) {
    for (SegmentNumber segment = first_unsealed_; segment != 0 && segment < first; ++segment) {
        if (!live_bytes_.contains(segment)) {
            emptied_.push_back(segment);
        }
    }
    first_unsealed_ = first;
}

}  // namespace quoin::store
