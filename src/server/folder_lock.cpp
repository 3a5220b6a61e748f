#include "server/folder_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace quoin::server {
namespace {

namespace fs = std::filesystem;

/// In the order of Ending. These are stored, as well as shown.
constexpr std::array<std::string_view, 4> ending_texts{"Ended normally", "Ended immediately",
                                                       "Ended pre-emptively", "Ended unexpectedly"};

/// Every record has one size, so that it replaces the last even on a full disk.
constexpr std::size_t record_size = 32;

fs::path lock_path(const fs::path& folder) {
    return folder / "lock";
}

struct flock lock_for(Phase phase) {
    return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = static_cast<off_t>(phase)};
}

std::optional<Holder> holder_of(const net::Descriptor& file) {
    struct flock lock = lock_for(Phase::starting);
    if (fcntl(file.get(), F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) {
        return std::nullopt;
    }
    const off_t length = std::clamp(lock.l_len, off_t{1}, static_cast<off_t>(Phase::replica));
    return Holder{std::max(lock.l_pid, 0), static_cast<Phase>(length)};
}

std::optional<Ending> read_ending(const net::Descriptor& file) {
    std::array<char, record_size> record{};
    if (pread(file.get(), record.data(), record.size(), 0) == 0) {
        return std::nullopt;
    }
    for (std::size_t index = 0; index < ending_texts.size(); ++index) {
        if (std::string_view{record.data(), record.size()}.starts_with(ending_texts[index])) {
            return static_cast<Ending>(index);
        }
    }
    return Ending::unexpectedly;
}

bool is_still_at(const net::Descriptor& file, const fs::path& path) {
    struct stat opened{};
    struct stat named{};
    return fstat(file.get(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace

Result<Status> status_of(const fs::path& folder) {
    const fs::path path = lock_path(folder);
    const net::Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    if (!file.valid()) {
        return errno == ENOENT ? Result<Status>{} : net::cannot("open", path.native());
    }
    // In this order, a run that is just ending is not taken for one that failed.
    const auto holder = holder_of(file);
    return Status{holder, read_ending(file)};
}

std::string_view text_of(Phase phase) {
    constexpr std::array<std::string_view, 5> texts{"Starting", "Running", "Quiescing",
                                                    "Ending immediately", "Replica"};
    return texts[static_cast<std::size_t>(phase) - 1];
}

std::string_view text_of(const Status& status) {
    // IBM's dspmq too says `Ended immediately` of a queue manager that was never started.
    return status.holder ? text_of(status.holder->phase)
                         : ending_texts[static_cast<std::size_t>(
                               status.ending.value_or(Ending::immediately))];
}

std::string text_of(const Holder& holder) {
    return holder.process == 0 ? "a process in another container"
                               : fmt::format("process {}", holder.process);
}

tl::unexpected<Error> in_use(const fs::path& folder, const Holder& holder) {
    return fail(fmt::format("the queue manager is already running: {} is in use by {}",
                            folder.native(), text_of(holder)));
}

Result<FolderLock> FolderLock::acquire(const fs::path& folder) {
    const fs::path path = lock_path(folder);
    net::Descriptor file{open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    struct flock lock = lock_for(Phase::starting);
    if (!file.valid() || fcntl(file.get(), F_SETLK, &lock) != 0) {
        const int error = errno;
        const auto holder = holder_of(file);
        return holder ? in_use(folder, *holder) : net::cannot("lock", path.native(), error);
    }
    if (!is_still_at(file, path)) {
        return fail(fmt::format("{} has just been deleted", folder.native()));
    }
    return FolderLock{std::move(file)};
}

Result<FolderLock> FolderLock::acquire_to_read(const fs::path& folder) {
    const fs::path path = lock_path(folder);
    net::Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    struct flock lock = lock_for(Phase::starting);
    lock.l_type = F_RDLCK;
    if (file.valid() ? fcntl(file.get(), F_SETLK, &lock) == 0 : errno == ENOENT) {
        return FolderLock{std::move(file)};
    }
    const int error = errno;
    if (const auto holder = holder_of(file)) {
        return fail(fmt::format("the queue manager is running, as {}: end it first with endmqm",
                                text_of(*holder)));
    }
    return net::cannot("lock", path.native(), error);
}

void FolderLock::enter(Phase phase) {
    struct flock lock = lock_for(phase);
    fcntl(file_.get(), F_SETLK, &lock);
    struct flock rest{.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = lock.l_len};
    fcntl(file_.get(), F_SETLK, &rest);
}

std::optional<Ending> FolderLock::recorded() const {
    return read_ending(file_);
}

void FolderLock::record(Ending ending) {
    const std::string text =
        fmt::format("{:<{}}\n", ending_texts[static_cast<std::size_t>(ending)], record_size - 1);
    if (pwrite(file_.get(), text.data(), text.size(), 0) > 0) {
        fdatasync(file_.get());
    }
}

}  // namespace quoin::server
