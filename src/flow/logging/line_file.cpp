#include "flow/logging/line_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <utility>

#include "flow/failure.hpp"

namespace quoin::flow {
namespace {

/// Keeps other writers from adding to a line that may yet be taken back. Where the file system has
/// no locks, O_APPEND still keeps whole lines apart.
class WritersTurn {
public:
    explicit WritersTurn(int file) : file_(file) {
        while (flock(file_, LOCK_EX) != 0 && errno == EINTR) {
        }
    }

    ~WritersTurn() { flock(file_, LOCK_UN); }

    WritersTurn(const WritersTurn&) = delete;
    WritersTurn& operator=(const WritersTurn&) = delete;

private:
    int file_;
};

}  // namespace

LineFile::LineFile(std::string path, bool is_synced)
    : path_(std::move(path)), is_synced_(is_synced) {
    // A file at its size limit, or a pipe without a reader, must not end the process.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    open();
}

void LineFile::append(std::string_view line) {
    if (is_rotated()) {
        open();
    }
    append_in_turn(line);
    if (is_synced_ && S_ISREG(opened_.st_mode) && fdatasync(file_.get()) != 0) {
        give_up("sync");
    }
}

void LineFile::open() {
    // Without O_NONBLOCK, a named pipe that nobody reads would hold the open up for ever.
    constexpr int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
    net::Descriptor file{::open(path_.c_str(), flags, S_IRUSR | S_IWUSR | S_IRGRP)};
    if (!file.valid() || fcntl(file.get(), F_SETFL, O_APPEND) != 0 ||
        fstat(file.get(), &opened_) != 0) {
        give_up("open");
    }
    file_ = std::move(file);
    const bool is_regular = S_ISREG(opened_.st_mode);
    reader_ = net::Descriptor{is_regular ? ::open(path_.c_str(), O_RDONLY | O_CLOEXEC) : -1};
    if (is_synced_ && is_regular) {
        sync_folder();
    }
}

bool LineFile::is_rotated() const {
    struct stat named{};
    return stat(path_.c_str(), &named) != 0 || named.st_ino != opened_.st_ino ||
           named.st_dev != opened_.st_dev;
}

void LineFile::append_in_turn(std::string_view line) {
    const WritersTurn turn{file_.get()};
    const off_t size = lseek(file_.get(), 0, SEEK_END);
    try {
        // A kill or a power cut can stop a write part of the way.
        if (ends_within_line(size)) {
            write_all("\n");
        }
        write_all(line);
    } catch (const Outage&) {
        // If it cannot be cut, as a file that only grows cannot, the next writer ends the line.
        [[maybe_unused]] const bool is_cut =
            lseek(file_.get(), 0, SEEK_END) > size && ftruncate(file_.get(), size) == 0;
        throw;
    }
}

bool LineFile::ends_within_line(off_t size) const {
    char last = '\n';
    return size > 0 && reader_.valid() && pread(reader_.get(), &last, 1, size - 1) == 1 &&
           last != '\n';
}

void LineFile::write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            give_up("write");
        }
    }
}

void LineFile::sync_folder() const {
    const std::filesystem::path name = std::filesystem::path{path_}.parent_path() / ".";
    const net::Descriptor folder{::open(name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (folder.valid() && fsync(folder.get()) != 0 && errno != EINVAL) {
        give_up("sync the folder of");
    }
}

void LineFile::give_up(std::string_view action) const {
    throw Outage{net::cannot(action, path_).value().message};
}

}  // namespace quoin::flow
