// Preloaded into a server, this makes every write that waits for the disk take 2 ms longer.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

namespace {

void delay() {
    const int error = errno;
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
    errno = error;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" [[gnu::visibility("default")]] ssize_t pwrite(int descriptor, const void* bytes,
                                                         size_t size, off_t offset) {
    const bool is_synced = (fcntl(descriptor, F_GETFL) & O_DSYNC) != 0;
    const ssize_t written = syscall(SYS_pwrite64, descriptor, bytes, size, offset);
    if (is_synced) {
        delay();
    }
    return written;
}

extern "C" [[gnu::visibility("default")]] int fsync(int descriptor) {
    const auto outcome = static_cast<int>(syscall(SYS_fsync, descriptor));
    delay();
    return outcome;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
