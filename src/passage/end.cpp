#include "passage/end.hpp"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "passage/handover.hpp"

namespace quoin::passage {
namespace {

using Word = std::atomic<std::uint32_t>;

/// Among the wishes: it sleeps in poll, and not on the futex.
constexpr Wishes by_bell = 4;
constexpr std::size_t cache_line = 64;

/// Calls `copy(bytes, offset, size)` for each run that lies whole in both a vector and the ring.
std::uint32_t for_each_run(std::span<const iovec> vectors, std::uint32_t start, std::uint32_t most,
                           const auto& copy) {
    std::uint32_t done = 0;
    for (const iovec& vector : vectors) {
        for (std::size_t used = 0; used < vector.iov_len && done < most;) {
            const std::uint32_t offset = (start + done) % End::capacity;
            const auto size =
                std::min<std::size_t>({vector.iov_len - used, most - done, End::capacity - offset});
            copy(static_cast<std::byte*>(vector.iov_base) + used, offset, size);
            used += size;
            done += static_cast<std::uint32_t>(size);
        }
    }
    return done;
}

/// Sealed, because a client that shortened it would kill the server at its next touch.
int make_memory(std::size_t size) {
    const int memory = memfd_create("quoin-passage", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (memory >= 0 &&
        (ftruncate(memory, static_cast<off_t>(size)) != 0 ||
         fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)) {
        close(memory);
        return -1;
    }
    return memory;
}

}  // namespace

struct End::Side {
    alignas(cache_line) Word written;
    /// The value of `written` that lies at the ring's start. An empty ring starts afresh, so that
    /// short calls keep to a few warm lines of one page.
    Word origin;
    Word taken;
    alignas(cache_line) Word wishes;
};

/// The server's come first.
struct End::Layout {
    std::array<Side, 2> sides;
    std::array<std::array<std::byte, capacity>, 2> rings;
};

Result<std::unique_ptr<End>> End::offer(int socket) {
    const int memory = make_memory(sizeof(Layout));
    std::unique_ptr<End> end = map(socket, memory, true).value_or(nullptr);
    const Result<void> sent = hand_over(socket, end ? memory : -1);
    if (memory >= 0) {
        close(memory);
    }
    return sent.map([&] { return std::move(end); });
}

Result<std::unique_ptr<End>> End::accept(int socket) {
    return take_over(socket).and_then([&](int memory) -> Result<std::unique_ptr<End>> {
        if (memory < 0) {
            return nullptr;
        }
        Result<std::unique_ptr<End>> end = map(socket, memory, false);
        close(memory);
        return end;
    });
}

Result<std::unique_ptr<End>> End::map(int socket, int memory, bool is_server) {
    struct stat status{};
    if (fstat(memory, &status) != 0 || status.st_size != sizeof(Layout)) {
        return fail("the shared memory has the wrong size");
    }
    void* const place =
        mmap(nullptr, sizeof(Layout), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (place == MAP_FAILED) {
        return fail("cannot map the shared memory: " + std::generic_category().message(errno));
    }
    return std::unique_ptr<End>{new End{socket, static_cast<Layout*>(place), is_server}};
}

End::End(int socket, Layout* layout, bool is_server)
    : socket_(socket),
      layout_(layout),
      own_(layout->sides[is_server ? 0 : 1]),
      other_(layout->sides[is_server ? 1 : 0]),
      outward_(layout->rings[is_server ? 0 : 1].data()),
      inward_(layout->rings[is_server ? 1 : 0].data()) {}

End::~End() {
    munmap(layout_, sizeof(Layout));
}

std::optional<std::size_t> End::write(std::span<const iovec> pieces) {
    const std::uint32_t unread = written_ - other_.taken.load(std::memory_order_acquire);
    if (unread > capacity) {
        return std::nullopt;
    }
    if (unread == 0) {
        origin_ = written_;
        own_.origin.store(origin_, std::memory_order_relaxed);
    }
    const std::uint32_t size =
        for_each_run(pieces, written_ - origin_, capacity - unread,
                     [&](const std::byte* bytes, std::uint32_t offset, std::size_t length) {
                         std::memcpy(outward_ + offset, bytes, length);
                     });
    if (size > 0) {
        own_.written = written_ += size;
        grant(input);
    }
    return size;
}

std::optional<std::size_t> End::read(std::span<const iovec> places) {
    const std::uint32_t unread = other_.written.load(std::memory_order_acquire) - taken_;
    if (unread > capacity) {
        return std::nullopt;
    }
    const std::uint32_t size =
        for_each_run(places, taken_ - other_.origin.load(std::memory_order_relaxed), unread,
                     [&](std::byte* bytes, std::uint32_t offset, std::size_t length) {
                         std::memcpy(bytes, inward_ + offset, length);
                     });
    if (size > 0) {
        own_.taken = taken_ += size;
        grant(room);
    }
    return size;
}

bool End::has_any(Wishes wishes) const {
    return ((wishes & input) != 0 && other_.written != taken_) ||
           ((wishes & room) != 0 && written_ - other_.taken != capacity);
}

// One end writes its wishes and then reads the other's positions. The other writes a position and
// then reads those wishes. So at least one sees the other, and a busy end costs no system call.

bool End::announce(Wishes wishes) {
    own_.wishes = wishes;
    return !has_any(wishes);
}

void End::grant(Wishes wishes) const {
    if ((other_.wishes & wishes) != 0) {
        rouse();
    }
}

void End::rouse() const {
    const Wishes wishes = other_.wishes.exchange(0);
    if ((wishes & by_bell) != 0) {
        // If the socket is full, bells are ringing already.
        send(socket_, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    } else if (wishes != 0) {
        syscall(SYS_futex, &other_.wishes, FUTEX_WAKE, 1, nullptr, nullptr, 0);
    }
}

bool End::doze(Wishes wishes, std::chrono::milliseconds longest) {
    if (announce(wishes)) {
        const auto seconds = std::chrono::floor<std::chrono::seconds>(longest);
        const timespec time{seconds.count(), std::chrono::nanoseconds{longest - seconds}.count()};
        syscall(SYS_futex, &own_.wishes, FUTEX_WAIT, wishes, &time, nullptr, 0);
    }
    withdraw();
    return has_any(wishes);
}

bool End::ask_for_bell(Wishes wishes) {
    return announce(wishes | by_bell);
}

void End::withdraw() {
    own_.wishes.store(0, std::memory_order_relaxed);
}

bool End::clear_bells() const {
    std::array<std::byte, 64> bells;
    const ssize_t size = recv(socket_, bells.data(), bells.size(), MSG_DONTWAIT);
    return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
}

}  // namespace quoin::passage
