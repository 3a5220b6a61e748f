// Reads a log past its damage, where recovery would stop. It blocks.
//
// After a broken entry it goes on only where that entry's length leads, or else at the next write.
// It never searches for something that looks like an entry, since a message's body could hold one.
#pragma once

#include <cstdint>
#include <string>

#include "store/entry.hpp"
#include "store/offline/disk_view.hpp"
#include "store/offline/segment_image.hpp"
#include "store/withdrawals.hpp"

namespace quoin::store {

/// An entry that fails its checksum, and whose header lies in sound sectors.
struct BrokenEntry {
    /// Its record stops at the first bad sector.
    Entry head;
    /// What follows the last bad sector.
    ByteView tail;
};

class LogVisitor {
public:
    virtual void on_entry(const Entry& /*entry*/, Extent /*extent*/) {}
    virtual void on_broken_entry(const BrokenEntry& /*entry*/, Extent /*extent*/) {}

    /// Entries may be missing between the last one and the next.
    virtual void on_gap() {}
    virtual void on_flaw(const Flaw& /*flaw*/) {}

    /// The entry is whole, and a later release wrote it.
    virtual void on_later_format(const std::string& /*description*/) {}

protected:
    ~LogVisitor() = default;
};

struct LogFiles {
    Disk& disk;
    Segments segments;
    std::uint32_t segment_bytes = 0;
    /// No visitor hears of the entries in these.
    Withdrawals withdrawals = {};

    [[nodiscard]] Position first_position() const {
        return {segments.empty() ? 1 : *segments.begin(), 0};
    }
};

/// Visits all that lies from `start`, where a write ended, to the end of the last segment.
void walk_log(const LogFiles& files, Position start, LogVisitor& visitor);

}  // namespace quoin::store
