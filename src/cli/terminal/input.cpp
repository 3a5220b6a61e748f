#include "cli/terminal/input.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <span>
#include <system_error>

#include <cmqc.h>
#include <fmt/core.h>

namespace quoin::cli {
namespace {

tl::unexpected<Error> input_failure(std::string_view name, int number) {
    return fail(fmt::format("cannot read {}: {}", name, std::generic_category().message(number)));
}

Result<std::size_t> read_into(std::span<char> buffer, int descriptor, std::string_view name) {
    for (;;) {
        const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
        if (count >= 0) {
            return static_cast<std::size_t>(count);
        }
        if (errno == EAGAIN) {  // Whoever shares the descriptor made it non-blocking.
            pollfd input{descriptor, POLLIN, 0};
            ::poll(&input, 1, -1);
        } else if (errno != EINTR) {
            return input_failure(name, errno);
        }
    }
}

Result<std::string> read_password_line() {
    std::string line;
    for (char letter = 0; line.size() <= MQ_CSP_PASSWORD_LENGTH + 1; line += letter) {
        const auto count = read_into({&letter, 1}, STDIN_FILENO, "the password");
        if (!count) {
            return failure_of(count);
        }
        if (*count == 0 || letter == '\n') {
            return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
        }
    }
    return fail(fmt::format("a password may have {} bytes at most", MQ_CSP_PASSWORD_LENGTH));
}

}  // namespace

Result<Input> Input::open(const std::string& path) {
    if (path == "-") {
        return Input{"standard input", File{stdin, [](std::FILE*) { return 0; }}};
    }
    File file{std::fopen(path.c_str(), "rbe"), [](std::FILE* open) { return std::fclose(open); }};
    if (!file) {
        return input_failure(path, errno);
    }
    if (struct stat status{};
        ::fstat(fileno(file.get()), &status) == 0 && S_ISDIR(status.st_mode)) {
        return input_failure(path, EISDIR);
    }
    return Input{path, std::move(file)};
}

Result<std::string_view> Input::read_some() {
    buffer_.resize(64 * 1024);
    return read_into(buffer_, fileno(file_.get()), name_).map([&](std::size_t count) {
        return std::string_view{buffer_}.substr(0, count);
    });
}

Result<std::string> Input::read_all(std::size_t limit) {
    std::string bytes;
    for (;;) {
        const auto piece = read_some();
        if (!piece) {
            return failure_of(piece);
        }
        if (piece->empty()) {
            return bytes;
        }
        if (piece->size() > limit - bytes.size()) {
            return fail(fmt::format("{} has more than the limit of {} bytes", name_, limit));
        }
        bytes += *piece;
    }
}

Result<std::string> read_password() {
    termios shown{};
    if (::tcgetattr(STDIN_FILENO, &shown) != 0) {
        return read_password_line();
    }
    termios hidden = shown;
    hidden.c_lflag = (hidden.c_lflag & ~tcflag_t{ECHO}) | tcflag_t{ECHONL};
    ::tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    fmt::print(stderr, "Enter password: ");
    auto password = read_password_line();
    ::tcsetattr(STDIN_FILENO, TCSANOW, &shown);
    return password;
}

}  // namespace quoin::cli
