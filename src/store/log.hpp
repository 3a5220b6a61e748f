// The writing end of the log, with group commit.
//
// One write is under way at a time, and whatever is appended meanwhile gathers into the next. No
// timer is involved: the busier the disk, the larger the groups. It also means that a crash can
// interrupt only the last write, which recovery relies on.
//
// Engine thread only. Sectors are sealed and written on the log lane.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <vector>

#include "store/entry.hpp"
#include "store/position.hpp"
#include "store/sector.hpp"
#include "store/segment_pool.hpp"
#include "store/surroundings.hpp"

namespace quoin::store {

/// Each write opens with the position at which the one before it ended, so that recovery notices a
/// write that has vanished from the end of a segment.
inline constexpr std::size_t write_link_size = 8;

/// Where recovery found the log to end.
struct LogEnd {
    Position position;
    EntryNumber last_entry;
};

/// What the log of a replica tells, and asks of, the part that shares it with a group.
class LogPartner {
public:
    /// Not for housekeeping, nor for copies.
    virtual void on_appended(EntryNumber number, Extent extent, ByteView header,
                             RecordParts record) = 0;
    virtual void on_write_begun() = 0;
    virtual void on_written(std::uint64_t last_index) = 0;

    /// Runs `job` once the group has agreed on the entries up to `index`. Jobs keep their order.
    virtual void when_agreed(std::uint64_t index, Job job) = 0;

    /// Whether only some parts of a commit have arrived. A checkpoint must not begin there.
    [[nodiscard]] virtual bool is_amid_commit() const = 0;

protected:
    ~LogPartner() = default;
};

class Log {
public:
    Log(const Surroundings& surroundings, const SegmentPool& pool, LogEnd end);

    /// Adds an entry. It is not durable, nor even on its way, until someone asks for that.
    Extent append(EntryKind kind, RecordParts record);

    /// Runs `job` when all that has been appended is durable, which may be at once. For a replica
    /// that means here, and in a majority of its group.
    void when_durable(Job job);

    // These are for a replica.

    void share_with(LogPartner& partner) { partner_ = &partner; }
    [[nodiscard]] bool is_amid_commit() const {
        return partner_ != nullptr && partner_->is_amid_commit();
    }

    /// Adds an entry that the leader has made. `whole` is the entry with its header.
    Extent append_copy(EntryNumber number, ByteView whole);

    /// The next entry is numbered as if this had been the last.
    void continue_from(EntryNumber last) { last_entry_ = last; }

    /// Runs `job` when all that has been appended is durable here, whatever the group says.
    void when_written(Job job);

    /// Has what was appended written, though nobody waits for it.
    void hurry();

    /// Writes what was appended, which must be something, and then runs `done`. Nothing that is
    /// appended later is ever written.
    void close(Job done);

    /// Makes the next entry start a write of its own, and gives the end of the one before.
    Position start_new_write();

    /// Where the last entry ends.
    [[nodiscard]] Position end() const;
    [[nodiscard]] EntryNumber last_entry() const { return last_entry_; }
    [[nodiscard]] bool is_durable(Extent extent) const { return extent.start < durable_end_; }

    /// Whether so much is unwritten that new content should wait.
    [[nodiscard]] bool is_behind() const;
    [[nodiscard]] std::size_t unwritten() const { return unwritten_bytes_; }

    /// Whether the next write is waiting for its segment to be made.
    [[nodiscard]] bool is_out_of_segments() const;

    /// Arranges the next write, if one is due.
    void advance();

private:
    struct Write {
        SectorWriter sectors;
        std::vector<Job> waiting;
        std::vector<Job> waiting_here = {};
        std::uint64_t last_index = 0;
        bool is_hurried = false;
        /// Set only for the last of all.
        Job after_closing = nullptr;
    };

    enum class Activity : std::uint8_t { idle, write_arranged, writing, ended };

    Extent add(EntryNumber number, ByteView header, RecordParts record);
    void confirm(std::uint64_t index, Job job);
    SectorWriter& writer_with_room(std::size_t size);
    [[nodiscard]] bool is_write_due() const;
    void gather(int turns_left);
    void begin_write();
    DiskResult<void> write_to_file(SectorWriter& sectors);
    void finish_write(const DiskResult<void>& result);

    const Surroundings& surroundings_;
    const SegmentPool& pool_;
    LogPartner* partner_ = nullptr;

    /// Oldest first. The first may be under way, and the last may be open to more entries.
    std::deque<Write> writes_;
    bool last_write_is_open_ = false;
    std::vector<BlockBuffer> free_buffers_;
    std::size_t unwritten_bytes_ = 0;
    Position durable_end_;
    EntryNumber last_entry_;
    Activity activity_ = Activity::idle;
    /// How many writes in a row have each been one short commit's.
    std::size_t lone_writes_ = 0;

    // The log lane alone uses these.
    std::unique_ptr<File> file_;
    SegmentNumber file_segment_ = 0;
};

}  // namespace quoin::store
