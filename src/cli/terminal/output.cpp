#include "cli/terminal/output.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fmt/core.h>

namespace quoin::cli {

Output::Output(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)), is_terminal_(::isatty(descriptor) == 1) {
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    if (struct stat status{}; ::fstat(descriptor_, &status) == 0) {
        is_pipe_ = S_ISFIFO(status.st_mode);
        is_file_ = S_ISREG(status.st_mode);
    }
}

tl::unexpected<Error> Output::failure(int number) const {
    return fail(fmt::format("cannot write {}: {}", name_, std::generic_category().message(number)));
}

Result<void> Output::write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {  // Whoever shares the descriptor made it non-blocking.
            pollfd output{descriptor_, POLLOUT, 0};
            ::poll(&output, 1, -1);
        } else if (errno != EINTR) {
            return failure(errno);
        }
    }
    return {};
}

Result<void> Output::write(std::string_view bytes) const {
    return is_terminal_ ? write_all(escaped(bytes)) : write_all(bytes);
}

Result<void> Output::await_reader() const {
    // The kernel has no event for a pipe that has emptied, so look at growing intervals.
    constexpr long longest_pause_ns = 50'000'000;
    timespec pause{.tv_sec = 0, .tv_nsec = 10'000};
    for (bool reader_has_gone = false; is_pipe_;) {
        int unread = 0;
        if (::ioctl(descriptor_, FIONREAD, &unread) != 0 || unread == 0) {
            break;
        }
        if (reader_has_gone) {
            return failure(EPIPE);
        }
        pollfd output{descriptor_, 0, 0};
        reader_has_gone = ::ppoll(&output, 1, &pause, nullptr) > 0;
        pause.tv_nsec = std::min(pause.tv_nsec * 2, longest_pause_ns);
    }
    return {};
}

Result<void> Output::make_durable() const {
    if (is_file_ && ::fdatasync(descriptor_) != 0 && errno != EINVAL) {
        return failure(errno);
    }
    return {};
}

StandardOutput::StandardOutput() : Output(STDOUT_FILENO, "the output") {}

std::string describe(const Refusal& refusal) {
    return fmt::format("{} {}{}{}", static_cast<int>(refusal.reason), name_of(refusal.reason),
                       refusal.explanation.empty() ? "" : ": ", refusal.explanation);
}

int complain(std::string_view subcommand, const Error& error, int exit_code) {
    fmt::print(stderr, "quoin {}: {}\n", subcommand, escaped(error.message));
    return exit_code;
}

}  // namespace quoin::cli
