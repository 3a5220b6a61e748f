// The one folder that holds a store's files, and all that the store does to them. PosixDisk is the
// real thing; the simulation has one that loses, tears and reorders whatever was not synced.
//
// Every call may block. Different files may be used from different threads at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <absl/functional/any_invocable.h>
#include <tl/expected.hpp>

#include "base/bytes.hpp"
#include "store/position.hpp"

namespace quoin::store {

/// The alignment of the memory, offsets and sizes of a file opened for `Access::synced_blocks`.
inline constexpr std::size_t block_size = 4096;

struct DiskError {
    /// Names the file, the operation and the cause.
    std::string message;
    bool out_of_space = false;
};

template <typename T>
using DiskResult = tl::expected<T, DiskError>;

enum class Access : std::uint8_t {
    read,
    /// Makes the file if it is missing. Writes are durable only after `sync`.
    create,
    /// Whole blocks only, and each write is durable when it returns.
    synced_blocks,
};

class File {
public:
    virtual ~File() = default;

    /// Fills all of `buffer`, or fails.
    virtual DiskResult<void> read(std::uint64_t offset, MutableByteView buffer) = 0;
    virtual DiskResult<void> write(std::uint64_t offset, ByteView bytes) = 0;

    /// Takes space for `size` bytes, which read as zeros, without writing them.
    virtual DiskResult<void> allocate(std::uint64_t size) = 0;
    virtual DiskResult<void> sync() = 0;
};

class Disk {
public:
    virtual ~Disk() = default;

    virtual DiskResult<std::unique_ptr<File>> open(std::string_view name, Access access) = 0;
    virtual DiskResult<std::vector<std::string>> list() = 0;

    /// Waits for a read, and gives its outcome. Destroying it waits too.
    using Reading = absl::AnyInvocable<DiskResult<void>() &&>;

    /// Syncs a file, and fills `blocks` from its start. That may begin at once, on another thread.
    virtual Reading start_reading(std::string name, MutableByteView blocks) {
        return [this, name = std::move(name), blocks] {
            return open(name, Access::read).and_then([&](std::unique_ptr<File> file) {
                return file->sync().and_then([&] { return file->read(0, blocks); });
            });
        };
    }

    // A new, renamed or removed name is durable only after `sync_folder`.
    virtual DiskResult<void> rename(std::string_view from, std::string_view to) = 0;
    /// Succeeds if there is no such file.
    virtual DiskResult<void> remove(std::string_view name) = 0;
    virtual DiskResult<void> sync_folder() = 0;

    /// Whether a backup, in another process, has yet to copy the segment.
    virtual bool is_pinned(SegmentNumber segment) = 0;

    /// What to call a file in a message for the operator.
    [[nodiscard]] virtual std::string path_of(std::string_view name) const = 0;
};

}  // namespace quoin::store
