#include "cli/terminal/input.hpp"

#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <span>
#include <system_error>

#include <cmqc.h>
#include <fmt/core.h>

#include "base/text_decoder.hpp"
#include "cli/terminal/interruption.hpp"

namespace quoin::cli {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

tl::unexpected<Error> input_failure(std::string_view name, int number) {
    return fail(fmt::format("cannot read {}: {}", name, std::generic_category().message(number)));
}

Result<std::size_t> read_into(std::span<char> buffer, int descriptor, std::string_view name) {
    while (await_input(descriptor)) {
        const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
        if (count >= 0) {
            return static_cast<std::size_t>(count);
        }
        // Whoever shares the descriptor may have made it non-blocking.
        if (errno != EAGAIN && errno != EINTR) {
            return input_failure(name, errno);
        }
    }
    return fail("interrupted");
}

Result<std::string> read_password_line() {
    std::string line;
    for (char letter = 0; line.size() <= MQ_CSP_PASSWORD_LENGTH + 1; line += letter) {
        const auto count = read_into({&letter, 1}, STDIN_FILENO, "the password");
        if (!count) {
            return failure_of(count);
        }
        if (*count == 0 || letter == '\n') {
            line.resize(line.size() - (line.ends_with('\r') ? 1 : 0));
            if (line.size() <= MQ_CSP_PASSWORD_LENGTH) {
                return line;
            }
            break;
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

Result<void> Input::for_each_line(std::size_t limit,
                                  absl::FunctionRef<Result<bool>(const std::string& line)> use) {
    TextDecoder decoder;
    std::string line;
    bool is_first = true;
    const auto end_line = [&] {
        if (std::exchange(is_first, false) && line.starts_with(byte_order_mark)) {
            line.erase(0, byte_order_mark.size());
        }
        if (line.ends_with('\r')) {
            line.pop_back();
        }
        return use(std::exchange(line, {}));
    };
    const auto ignore = [](bool /*wants_more*/) {};
    for (bool at_end = false; !at_end;) {
        const auto bytes = read_some();
        if (!bytes) {
            return failure_of(bytes);
        }
        at_end = bytes->empty();
        for (const char letter : at_end ? decoder.finish() : decoder.decode(*bytes)) {
            if (letter != '\n') {
                line += letter;
            } else if (const auto wants_more = end_line(); !wants_more.value_or(false)) {
                return wants_more.map(ignore);
            }
        }
        if (line.size() > limit) {
            return fail(fmt::format("a line has more than the limit of {} bytes", limit));
        }
    }
    return line.empty() || line == byte_order_mark ? Result<void>{} : end_line().map(ignore);
}

std::optional<std::int64_t> Input::size() const {
    struct stat status{};
    const bool is_file = ::fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode);
    return is_file ? std::optional{status.st_size} : std::nullopt;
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
