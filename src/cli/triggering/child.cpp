#include "cli/triggering/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fmt/core.h>

namespace quoin::cli {
namespace {

constexpr int shell_cannot_execute = 126;
constexpr int shell_cannot_find = 127;
/// A shell adds the number of the signal that ended its command.
constexpr int shell_signal_base = 128;

bool is_kill(int signal) {
    return signal == SIGKILL || signal == SIGTERM;
}

Ending ending_of(int status) {
    if (WIFSIGNALED(status)) {
        return {false, fmt::format("signal {}", WTERMSIG(status)), is_kill(WTERMSIG(status))};
    }
    const int code = WEXITSTATUS(status);
    return {code == shell_cannot_execute || code == shell_cannot_find,
            fmt::format("exit code {}", code), is_kill(code - shell_signal_base)};
}

}  // namespace

Result<Child> Child::start(Invocation invocation) {
    // If whoever started us ignores this signal, endings would be thrown away.
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));

    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawn_file_actions_init(&actions);
    if (invocation.is_background) {
        // As after a shell's `&`, it neither reads the terminal nor hears its Ctrl-C.
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    std::string shell = "/bin/sh";
    std::string flag = "-c";
    const std::array<char*, 6> arguments{shell.data(),
                                         flag.data(),
                                         invocation.script.data(),
                                         shell.data(),
                                         invocation.argument.data(),
                                         nullptr};
    pid_t id = 0;
    const int error =
        posix_spawn(&id, shell.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        return fail(
            fmt::format("cannot run {}: {}", shell, std::generic_category().message(error)));
    }
    return Child{id};
}

Ending Child::wait() const {
    for (;;) {
        if (std::optional<Ending> ending = reap(0)) {
            return *ending;
        }
    }
}

std::optional<Ending> Child::poll() const {
    return reap(WNOHANG);
}

std::optional<Ending> Child::reap(int options) const {
    int status = 0;
    const pid_t ended = waitpid(id_, &status, options);
    if (ended == id_) {
        return ending_of(status);
    }
    if (ended == 0 || errno == EINTR) {
        return std::nullopt;
    }
    return Ending{false, "an unknown result"};
}

}  // namespace quoin::cli
