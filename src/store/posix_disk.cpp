#include "store/posix_disk.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <future>
#include <system_error>
#include <utility>

#include <fmt/core.h>

namespace quoin::store {
namespace {

tl::unexpected<DiskError> failure(std::string_view action, std::string_view path,
                                  int code = errno) {
    return tl::unexpected{DiskError{
        .message =
            fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(code)),
        .out_of_space = code == ENOSPC || code == EDQUOT,
    }};
}

flock lock_on(SegmentNumber first, SegmentNumber last, short type) {
    return {
        .l_type = type, .l_whence = SEEK_SET, .l_start = first, .l_len = off_t{last} - first + 1};
}

class PosixFile final : public File {
public:
    PosixFile(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
    ~PosixFile() override { ::close(descriptor_); }

    PosixFile(const PosixFile&) = delete;
    PosixFile& operator=(const PosixFile&) = delete;

    static DiskResult<std::unique_ptr<PosixFile>> open(std::string path, int flags) {
        int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (descriptor < 0 && errno == EINVAL) {
            // The file system has no direct I/O. O_DSYNC alone is as safe, only slower.
            descriptor = ::open(path.c_str(), (flags & ~O_DIRECT) | O_CLOEXEC, S_IRUSR | S_IWUSR);
        }
        if (descriptor < 0) {
            return failure("open", path);
        }
        return std::make_unique<PosixFile>(descriptor, std::move(path));
    }

    DiskResult<void> read(std::uint64_t offset, MutableByteView buffer) override {
        while (!buffer.empty()) {
            const ssize_t count =
                ::pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset));
            if (count == 0) {
                return tl::unexpected{DiskError{fmt::format(
                    "{} is damaged at offset {}: the file ends too soon", path_, offset)}};
            }
            if (count > 0) {
                buffer = buffer.subspan(static_cast<std::size_t>(count));
                offset += static_cast<std::uint64_t>(count);
            } else if (errno != EINTR) {
                return failure("read", path_);
            }
        }
        return {};
    }

    DiskResult<void> write(std::uint64_t offset, ByteView bytes) override {
        while (!bytes.empty()) {
            const ssize_t count =
                ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
            if (count >= 0) {
                bytes = bytes.subspan(static_cast<std::size_t>(count));
                offset += static_cast<std::uint64_t>(count);
            } else if (errno != EINTR) {
                return failure("write", path_);
            }
        }
        return {};
    }

    DiskResult<void> allocate(std::uint64_t size) override {
        int code = EINTR;
        while (code == EINTR) {
            code = ::posix_fallocate(descriptor_, 0, static_cast<off_t>(size));
        }
        if (code != 0) {
            return failure("take space for", path_, code);
        }
        return {};
    }

    DiskResult<void> sync() override {
        if (::fsync(descriptor_) != 0) {
            return failure("sync", path_);
        }
        return {};
    }

    DiskResult<void> set_lock(flock lock) {
        if (::fcntl(descriptor_, F_OFD_SETLK, &lock) != 0) {
            return failure("lock", path_);
        }
        return {};
    }

    [[nodiscard]] bool would_conflict(flock lock) const {
        return ::fcntl(descriptor_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    }

private:
    int descriptor_;
    std::string path_;
};

DiskResult<std::unique_ptr<PosixFile>> open_folder(const std::string& path) {
    return PosixFile::open(path, O_RDONLY | O_DIRECTORY);
}

int flags_for(Access access) {
    switch (access) {
        case Access::read:
            break;
        case Access::create:
            return O_RDWR | O_CREAT;
        case Access::synced_blocks:
            return O_WRONLY | O_DIRECT | O_DSYNC;
    }
    return O_RDONLY;
}

class PosixDisk final : public Disk {
public:
    PosixDisk(std::string path, std::unique_ptr<PosixFile> folder)
        : path_(std::move(path)), folder_(std::move(folder)) {}

    DiskResult<std::unique_ptr<File>> open(std::string_view name, Access access) override {
        return PosixFile::open(path_of(name), flags_for(access));
    }

    /// It passes the page cache by, which a long log would fill at more cost than its replay.
    Reading start_reading(std::string name, MutableByteView blocks) override {
        auto outcome = std::async([path = path_of(name), blocks] {
            return PosixFile::open(path, O_RDONLY | O_DIRECT).and_then([&](auto file) {
                return file->sync().and_then([&] { return file->read(0, blocks); });
            });
        });
        return [outcome = std::move(outcome)]() mutable { return outcome.get(); };
    }

    DiskResult<std::vector<std::string>> list() override {
        std::vector<std::string> names;
        std::error_code code;
        for (std::filesystem::directory_iterator item{path_, code}, end; !code && item != end;
             item.increment(code)) {
            names.push_back(item->path().filename().string());
        }
        if (code) {
            return failure("list", path_, code.value());
        }
        return names;
    }

    DiskResult<void> rename(std::string_view from, std::string_view to) override {
        const std::string path = path_of(from);
        const std::string new_path = path_of(to);
        if (::rename(path.c_str(), new_path.c_str()) != 0) {
            return failure("rename", path);
        }
        return {};
    }

    DiskResult<void> remove(std::string_view name) override {
        const std::string path = path_of(name);
        if (::unlink(path.c_str()) != 0 && errno != ENOENT) {
            return failure("remove", path);
        }
        return {};
    }

    DiskResult<void> sync_folder() override { return folder_->sync(); }

    bool is_pinned(SegmentNumber segment) override {
        return folder_->would_conflict(lock_on(segment, segment, F_WRLCK));
    }

    [[nodiscard]] std::string path_of(std::string_view name) const override {
        return fmt::format("{}/{}", path_, name);
    }

private:
    std::string path_;
    /// Kept open, so that a sync cannot fail for want of a descriptor.
    std::unique_ptr<PosixFile> folder_;
};

class PosixPins final : public Pins {
public:
    explicit PosixPins(std::unique_ptr<PosixFile> folder) : folder_(std::move(folder)) {}

    void release(SegmentNumber first, SegmentNumber last) override {
        // If this fails, the pins merely last longer.
        static_cast<void>(folder_->set_lock(lock_on(first, last, F_UNLCK)));
    }

private:
    std::unique_ptr<PosixFile> folder_;
};

}  // namespace

Result<std::unique_ptr<Pins>> Pins::on_every_segment(const std::string& folder) {
    auto opened = open_folder(folder);
    const auto locked = opened.and_then([](const std::unique_ptr<PosixFile>& file) {
        return file->set_lock(lock_on(1, UINT32_MAX, F_RDLCK));
    });
    if (!locked) {
        return fail(locked.error().message);
    }
    return std::make_unique<PosixPins>(std::move(*opened));
}

Result<std::unique_ptr<Disk>> open_posix_disk(const std::string& folder) {
    if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        return fail(failure("make", folder).value().message);
    }
    // The folder's own name must be durable before anything in it is said to be.
    const auto synced = open_folder(folder + "/..").and_then([](std::unique_ptr<PosixFile> parent) {
        return parent->sync();
    });
    return synced ? open_existing_posix_disk(folder) : fail(synced.error().message);
}

Result<std::unique_ptr<Disk>> open_existing_posix_disk(const std::string& folder) {
    auto opened = open_folder(folder);
    if (!opened) {
        return fail(opened.error().message);
    }
    return std::make_unique<PosixDisk>(folder, std::move(*opened));
}

}  // namespace quoin::store
