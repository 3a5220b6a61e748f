#include "tests/support/simulation/simulated_disk.hpp"

#include <algorithm>
#include <utility>

#include "base/invariant.hpp"
#include "store/files.hpp"
#include "store/sector.hpp"

namespace quoin::simulation {
namespace {

using store::block_size;
using store::DiskError;
using store::DiskResult;
using store::sector_size;

tl::unexpected<DiskError> failure(std::string message, bool out_of_space = false) {
    return tl::unexpected{DiskError{std::move(message), out_of_space}};
}

MutableByteView sector_of(Bytes& bytes, std::size_t sector) {
    const MutableByteView rest = MutableByteView{bytes}.subspan(sector * sector_size);
    return rest.first(std::min(rest.size(), sector_size));
}

}  // namespace

class SimulatedDisk::OpenFile final : public store::File {
public:
    OpenFile(SimulatedDisk& disk, std::string name, std::shared_ptr<Inode> inode,
             store::Access access)
        : disk_(disk), name_(std::move(name)), inode_(std::move(inode)), access_(access) {}

    DiskResult<void> read(std::uint64_t offset, MutableByteView buffer) override {
        disk_.on_read();
        if (offset + buffer.size() > inode_->bytes.size()) {
            return failure(name_ + " ends too soon");
        }
        copy_bytes(ByteView{inode_->bytes}.subspan(offset, buffer.size()), buffer);
        return {};
    }

    DiskResult<void> write(std::uint64_t offset, ByteView bytes) override {
        invariant(access_ != store::Access::read, "a file is opened for writing");
        disk_.on_step();
        return disk_.grow(*inode_, offset + bytes.size()).and_then([&] {
            // A process can be killed between the pages of one write.
            const std::size_t part =
                disk_.random_.between(0, bytes.size() / block_size) * block_size;
            change(offset, bytes.first(part));
            disk_.on_step();
            change(offset + part, bytes.subspan(part));
            disk_.on_step();
            disk_.counts.scratch_writes += name_ == store::scratch_file ? 1 : 0;
            return access_ == store::Access::synced_blocks ? sync_written(offset, bytes)
                                                           : DiskResult<void>{};
        });
    }

    DiskResult<void> allocate(std::uint64_t size) override {
        disk_.on_step();
        return disk_.grow(*inode_, size);
    }

    DiskResult<void> sync() override {
        disk_.on_step();
        if (disk_.skipped_sync != Sync::file) {
            inode_->earlier.clear();
            inode_->durable_size = inode_->bytes.size();
        }
        disk_.on_step();
        return {};
    }

private:
    void change(std::size_t offset, ByteView bytes) {
        // Nothing reads the scratch file after a crash, so its history need not be kept.
        for (std::size_t sector = offset / sector_size;
             name_ != store::scratch_file && sector * sector_size < offset + bytes.size();
             ++sector) {
            const ByteView before = sector_of(inode_->bytes, sector);
            inode_->earlier[sector].emplace_back(before.begin(), before.end());
        }
        copy_bytes(bytes, MutableByteView{inode_->bytes}.subspan(offset));
    }

    /// Makes this write durable, and no other.
    DiskResult<void> sync_written(std::size_t offset, ByteView bytes) {
        invariant(offset % block_size == 0 && bytes.size() % block_size == 0 &&
                      reinterpret_cast<std::uintptr_t>(bytes.data()) % block_size == 0,
                  "a direct write is aligned");
        if (std::exchange(disk_.fail_next_synced_write, false)) {
            return failure("cannot write " + name_ + ": Input/output error");
        }
        const bool is_manifest = name_ == store::manifest_file;
        disk_.counts.manifest_writes += is_manifest ? 1 : 0;
        disk_.counts.log_writes += store::segment_of_file(name_) ? 1 : 0;
        if (disk_.skipped_sync != (is_manifest ? Sync::manifest_write : Sync::log_write)) {
            auto& earlier = inode_->earlier;
            earlier.erase(earlier.lower_bound(offset / sector_size),
                          earlier.lower_bound((offset + bytes.size()) / sector_size));
            inode_->durable_size = std::max(inode_->durable_size, offset + bytes.size());
        }
        disk_.on_step();
        return {};
    }

    SimulatedDisk& disk_;
    std::string name_;
    std::shared_ptr<Inode> inode_;
    store::Access access_;
};

DiskResult<std::unique_ptr<store::File>> SimulatedDisk::open(std::string_view name,
                                                             store::Access access) {
    if (!names_.contains(name)) {
        if (access != store::Access::create) {
            return failure("cannot open " + std::string{name} + ": No such file or directory");
        }
        change_name({.from = {}, .to = std::string{name}, .inode = std::make_shared<Inode>()});
    }
    return std::make_unique<OpenFile>(*this, std::string{name}, names_.find(name)->second, access);
}

DiskResult<std::vector<std::string>> SimulatedDisk::list() {
    std::vector<std::string> names;
    names.reserve(names_.size());
    for (const auto& [name, inode] : names_) {
        names.push_back(name);
    }
    return names;
}

DiskResult<void> SimulatedDisk::rename(std::string_view from, std::string_view to) {
    const auto found = names_.find(from);
    invariant(found != names_.end(), "a file that is renamed exists");
    counts.segments_reused += store::segment_of_file(from) ? 1 : 0;
    change_name({.from = std::string{from}, .to = std::string{to}, .inode = found->second});
    return {};
}

DiskResult<void> SimulatedDisk::remove(std::string_view name) {
    if (names_.contains(name)) {
        change_name({.from = std::string{name}, .to = {}, .inode = nullptr});
    }
    return {};
}

DiskResult<void> SimulatedDisk::sync_folder() {
    on_step();
    if (skipped_sync != Sync::folder) {
        durable_names_ = names_;
        unsynced_names_.clear();
    }
    on_step();
    return {};
}

void SimulatedDisk::apply(const NameChange& change, Names& names) {
    names.erase(change.from);
    if (!change.to.empty()) {
        // A file has one name, even if the change that gave it an earlier one was lost.
        std::erase_if(names, [&](const auto& entry) { return entry.second == change.inode; });
        names.insert_or_assign(change.to, change.inode);
    }
}

void SimulatedDisk::change_name(const NameChange& change) {
    on_step();
    apply(change, names_);
    unsynced_names_.push_back(change);
    on_step();
}

DiskResult<void> SimulatedDisk::grow(Inode& inode, std::size_t size) {
    if (size <= inode.bytes.size()) {
        return {};
    }
    if (capacity && used_bytes() + size - inode.bytes.size() > *capacity) {
        return failure("No space left on device", true);
    }
    inode.bytes.resize(size);
    return {};
}

void SimulatedDisk::cut_power() {
    for (const NameChange& change : std::exchange(unsynced_names_, {})) {
        if (random_.one_in(2)) {
            apply(change, durable_names_);
        }
    }
    names_ = durable_names_;
    for (const auto& [name, inode] : names_) {
        lose_unsynced(*inode);
    }
}

void SimulatedDisk::lose_unsynced(Inode& inode) {
    // All, none and almost all are the cases that an even chance would hardly ever reach.
    const std::uint64_t loss = random_.one_of<std::uint64_t>({0, 5, 50, 95, 100});
    for (const auto& [sector, contents] : std::exchange(inode.earlier, {})) {
        if (random_.percent(loss)) {
            ++counts.sectors_lost;
            copy_bytes(contents[random_.below(contents.size())], sector_of(inode.bytes, sector));
        }
    }
    if (random_.one_in(2)) {
        inode.bytes.resize(inode.durable_size);
    }
    inode.durable_size = inode.bytes.size();
}

Bytes& SimulatedDisk::bytes_of_file(std::string_view name) {
    return names_.at(std::string{name})->bytes;
}

std::uint64_t SimulatedDisk::used_bytes() const {
    std::uint64_t used = 0;
    for (const auto& [name, inode] : names_) {
        used += inode->bytes.size();
    }
    return used;
}

}  // namespace quoin::simulation
