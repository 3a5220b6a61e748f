// A disk in memory that keeps no promise beyond those in store/disk.hpp. In a power cut each sector
// that was not synced keeps any one of the contents that it has had since it last was, and each
// change of a name that was not synced happens or does not. So writes are lost, torn and reordered.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "store/disk.hpp"
#include "tests/support/simulation/random.hpp"

namespace quoin::simulation {

/// A kind of sync that the disk can be told to skip, to show that the simulation would notice.
enum class Sync : std::uint8_t { log_write, manifest_write, file, folder };

class SimulatedDisk final : public store::Disk {
public:
    struct Counts {
        std::uint64_t log_writes = 0;
        std::uint64_t manifest_writes = 0;
        std::uint64_t scratch_writes = 0;
        std::uint64_t segments_reused = 0;
        std::uint64_t sectors_lost = 0;
    };

    explicit SimulatedDisk(Random& random) : random_(random) {}

    store::DiskResult<std::unique_ptr<store::File>> open(std::string_view name,
                                                         store::Access access) override;
    store::DiskResult<std::vector<std::string>> list() override;
    store::DiskResult<void> rename(std::string_view from, std::string_view to) override;
    store::DiskResult<void> remove(std::string_view name) override;
    store::DiskResult<void> sync_folder() override;
    bool is_pinned(store::SegmentNumber segment) override { return pins(segment); }
    [[nodiscard]] std::string path_of(std::string_view name) const override {
        return std::string{name};
    }

    /// Close every file first.
    void cut_power();

    /// A file's bytes, for a test to read or to damage.
    Bytes& bytes_of_file(std::string_view name);
    [[nodiscard]] std::uint64_t used_bytes() const;

    /// Called before, within and after every change. It may throw, which is a crash.
    std::function<void()> on_step = [] {};
    std::function<void()> on_read = [] {};
    std::function<bool(store::SegmentNumber)> pins = [](store::SegmentNumber) { return false; };
    std::optional<std::uint64_t> capacity;
    std::optional<Sync> skipped_sync;
    /// The next synced write reports an error, having reached the disk or not.
    bool fail_next_synced_write = false;
    Counts counts;

private:
    class OpenFile;

    struct Inode {
        Bytes bytes;
        std::size_t durable_size = 0;
        /// For each sector that is not durable, the contents that it had before its present one.
        std::map<std::size_t, std::vector<Bytes>> earlier;
    };

    using Names = std::map<std::string, std::shared_ptr<Inode>, std::less<>>;

    /// Either name is empty for a file that is made or removed.
    struct NameChange {
        std::string from;
        std::string to;
        std::shared_ptr<Inode> inode;
    };

    static void apply(const NameChange& change, Names& names);
    void change_name(const NameChange& change);
    store::DiskResult<void> grow(Inode& inode, std::size_t size);
    void lose_unsynced(Inode& inode);

    Random& random_;
    Names names_;
    Names durable_names_;
    std::vector<NameChange> unsynced_names_;
};

}  // namespace quoin::simulation
