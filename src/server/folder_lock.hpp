// The lock that gives one process the use of a queue manager's folder, and tells all others what
// the queue manager is doing.
//
// It is a POSIX record lock on the file `lock`, so the kernel names the holder and releases it
// however the holder ends. The lock's length is the holder's phase: that needs no write, and cannot
// go stale. The file's text says how the last run ended.
//
// Closing any descriptor of a file drops a process's locks on it, so the holder must not call
// `status_of` on its own folder.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "net/descriptor.hpp"

namespace quoin::server {

/// A queue manager goes through the first four in order, though it may skip some. One of a group is
/// a replica whenever it does not lead. The numbers are lock lengths.
enum class Phase : std::uint8_t {
    starting = 1,
    running = 2,
    quiescing = 3,
    ending = 4,
    replica = 5
};

enum class Ending : std::uint8_t { normally, immediately, preemptively, unexpectedly };

struct Holder {
    /// 0 if it is in a PID namespace that we cannot see.
    pid_t process;
    Phase phase;
};

struct Status {
    std::optional<Holder> holder;
    /// Empty if the queue manager has never been started.
    std::optional<Ending> ending;
};

Result<Status> status_of(const std::filesystem::path& folder);

/// In dspmq's words, such as `Running`.
std::string_view text_of(Phase phase);
std::string_view text_of(const Status& status);

/// Such as `process 4711`.
std::string text_of(const Holder& holder);

/// The error for a second user of a folder.
tl::unexpected<Error> in_use(const std::filesystem::path& folder, const Holder& holder);

class FolderLock {
public:
    /// Does not wait. The phase is `starting`.
    static Result<FolderLock> acquire(const std::filesystem::path& folder);

    /// Keeps a server out, lets other readers in, and changes no file. A queue manager that has
    /// never run has no file to lock.
    static Result<FolderLock> acquire_to_read(const std::filesystem::path& folder);

    void enter(Phase phase);

    [[nodiscard]] std::optional<Ending> recorded() const;

    /// What to report once the lock is released. A failure is ignored: no message depends on it.
    void record(Ending ending);

private:
    explicit FolderLock(net::Descriptor file) : file_(std::move(file)) {}

    net::Descriptor file_;
};

}  // namespace quoin::server
