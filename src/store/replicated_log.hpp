// A store's log as a replica sees it: numbered entries that can be sent, copied and withdrawn.
//
// Every replica applies an entry to its catalog when it appends it, as a store that stands alone
// does. But nothing is confirmed, no checkpoint is published and no segment is given up, until the
// group has agreed on the entries before it. So recovery can always go back to any entry that the
// group may yet replace, and that is the only way back: after a withdrawal the store is reopened.
//
// The store owns it. Engine thread only.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "store/history.hpp"
#include "store/housekeeper.hpp"
#include "store/image.hpp"
#include "store/replay.hpp"

namespace quoin::store {

class ReplicatedLog final : private LogPartner {
public:
    class Listener {
    public:
        /// The moment at which a leader sends what it has appended.
        virtual void on_write_begun() = 0;
        virtual void on_written() = 0;
        virtual void on_damage() = 0;

    protected:
        ~Listener() = default;
    };

    struct Parts {
        const Surroundings& surroundings;
        Catalog& catalog;
        Log& log;
        SegmentPool& pool;
        Housekeeper& housekeeper;
    };

    ReplicatedLog(const Parts& parts, History history, Bytes unfinished_commit);

    ReplicatedLog(const ReplicatedLog&) = delete;
    ReplicatedLog& operator=(const ReplicatedLog&) = delete;

    void listen(Listener& listener) { listener_ = &listener; }

    [[nodiscard]] const Settings& settings() const { return parts_.surroundings.settings; }
    [[nodiscard]] const Catalog& catalog() const { return parts_.catalog; }
    [[nodiscard]] const History& history() const { return history_; }
    /// The last that is durable here.
    [[nodiscard]] std::uint64_t written_index() const { return written_; }
    [[nodiscard]] std::uint64_t agreed_index() const { return agreed_; }

    /// About how much log follows an entry.
    [[nodiscard]] std::uint64_t bytes_after(std::uint64_t index) const;

    /// The group will never replace the entries up to this one.
    void agree(std::uint64_t index);

    /// Says that no other replica needs the entries up to this one. Later ones are kept, within
    /// Settings::kept_for_replicas_bytes. Call it regularly.
    void keep_after(std::uint64_t index);

    /// As Log::close.
    void close(Job done) { parts_.log.close(std::move(done)); }

    // For a follower.

    /// Appends and applies the next entry. `whole` is what it was decoded from.
    Result<void> accept(const Entry& entry, ByteView whole);
    void write_accepted() { parts_.log.hurry(); }

    /// Withdraws the entries from this one on, and closes the log.
    void withdraw_from(std::uint64_t index, Job done);

    // For a leader.

    /// Appends the term's first entry, which does nothing but end any unfinished commit.
    void begin_term(std::uint64_t term);

    /// Appends another such entry.
    void append_nothing();

    /// The entries from `first` to `last`, if they are in memory. Valid until the next is appended.
    [[nodiscard]] std::optional<ByteView> recent(std::uint64_t first, std::uint64_t last) const;

    /// The first that `recent` can give. All before it are on the disk.
    [[nodiscard]] std::uint64_t first_recent() const { return first_recent_; }

    /// Reads them from the disk. If that fails, they are forgotten as far as they may be.
    void read(std::uint64_t first, std::uint64_t last, Callback<Result<Bytes>> done);

    /// Gives an image of the store as it is now, once that is written. It does not wait for
    /// agreement, which may need the very replica that wants it. Its files are kept for as long as
    /// it is, unless the disk is full.
    void capture(Callback<std::shared_ptr<const Image>> done);

private:
    void on_appended(EntryNumber number, Extent extent, ByteView header,
                     RecordParts record) override;
    void on_write_begun() override;
    void on_written(std::uint64_t last_index) override;
    void when_agreed(std::uint64_t index, Job job) override;
    [[nodiscard]] bool is_amid_commit() const override {
        return !replay_.unfinished_commit().empty();
    }

    void drop_old_recent();
    void keep_files();

    Parts parts_;
    History history_;
    Replay replay_;
    Listener* listener_ = nullptr;
    std::uint64_t written_;
    std::uint64_t agreed_;
    std::deque<std::pair<std::uint64_t, Job>> awaiting_agreement_;

    /// The entries that this replica has made, from `first_recent_` on, and where each starts.
    Bytes recent_;
    std::vector<std::size_t> recent_starts_;
    std::uint64_t first_recent_ = 0;

    std::uint64_t kept_after_ = 0;
    std::vector<std::weak_ptr<const Image>> images_;
};

}  // namespace quoin::store
