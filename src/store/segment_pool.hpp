// Keeps segment files ready ahead of the log, so that a commit only ever overwrites space that is
// already the store's. That is what makes a sync quick, and what lets gets go on when the disk is
// full. Used segments are renamed to the front of the line, unerased. One that a backup has pinned,
// or that is kept for another replica, waits its turn, unless the disk is full.
//
// Engine thread only. The files are made on the housekeeping lane, one at a time.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>

#include "store/disk.hpp"
#include "store/position.hpp"
#include "store/surroundings.hpp"

namespace quoin::store {

/// Blocks. Makes a segment's file durably. Writing it through once makes later syncs quicker,
/// because they then have no file system metadata to update.
enum class Prewrite : bool { no, yes };
DiskResult<void> create_segment(Disk& disk, SegmentNumber segment, std::uint32_t size,
                                Prewrite prewrite);

class SegmentPool {
public:
    struct Demand {
        /// Puts are waiting until this segment is ready.
        SegmentNumber needed = 0;
        /// New files are made up to this one.
        SegmentNumber wanted = 0;
        /// Used files are kept for reuse up to this one, and beyond it removed.
        SegmentNumber kept = 0;
    };

    SegmentPool(const Surroundings& surroundings, SegmentNumber last_ready)
        : surroundings_(surroundings), last_ready_(last_ready) {}

    /// Every segment from the log's end to this one exists, durably.
    [[nodiscard]] SegmentNumber last_ready() const { return last_ready_; }
    [[nodiscard]] bool is_busy() const { return busy_; }

    /// Why the last file could not be made. No other is tried until `try_again`.
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
    void try_again() { may_create_ = true; }

    /// Nothing durable may refer to the segment any longer.
    void retire(SegmentNumber segment) { retired_.push_back(segment); }

    /// Keeps this segment and all later ones for other replicas, and lets go of earlier ones.
    void keep_from(SegmentNumber first);

    /// Starts the next step towards `demand`, if none is under way.
    void work_towards(const Demand& demand);

private:
    enum class Pin : bool { ignored, respected };

    void create(Prewrite prewrite);
    void give_up(SegmentNumber segment, std::optional<SegmentNumber> reuse_as, Pin pin);
    void take_back_pinned();
    void look_at_pins_later();
    void note_creation(const DiskResult<void>& result);

    const Surroundings& surroundings_;
    SegmentNumber last_ready_;
    std::deque<SegmentNumber> retired_;
    /// Retired, and found to be pinned.
    std::set<SegmentNumber> pinned_;
    /// Retired, and not before `first_kept_`.
    std::set<SegmentNumber> kept_;
    SegmentNumber first_kept_ = UINT32_MAX;
    std::optional<std::string> failure_;
    bool is_watching_pins_ = false;
    bool may_create_ = true;
    bool busy_ = false;
};

}  // namespace quoin::store
