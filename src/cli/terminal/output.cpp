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
namespace {

struct Character {
    char32_t point = 0;
    /// In bytes. Zero if the text does not start with well-formed UTF-8.
    std::size_t length = 0;
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return {lead, 1};
    }
    const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || text.size() < length) {
        return {};
    }
    char32_t point = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80U) {
            return {};
        }
        point = (point << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    const bool is_valid = point >= least && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF);
    return is_valid ? Character{point, length} : Character{};
}

bool is_control(char32_t point) {
    return point < 0x20 || (point >= 0x7F && point < 0xA0) ||
           (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

}  // namespace

bool is_text(std::string_view bytes) {
    while (!bytes.empty()) {
        const auto [point, length] = first_character(bytes);
        if (point == 0) {
            return false;
        }
        bytes.remove_prefix(length);
    }
    return true;
}

std::string escaped(std::string_view bytes, Layout layout) {
    std::string text;
    while (!bytes.empty()) {
        const auto [point, length] = first_character(bytes);
        const bool is_layout = point == '\n' || point == '\t' || bytes.starts_with("\r\n");
        if (!is_control(point) || (is_layout && layout == Layout::keep_lines)) {
            text += bytes.substr(0, length);
            bytes.remove_prefix(length);
        } else {
            text += fmt::format("\\x{:02X}", static_cast<unsigned char>(bytes.front()));
            bytes.remove_prefix(1);
        }
    }
    return text;
}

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
