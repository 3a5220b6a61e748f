#include "server/background.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <cstdlib>

#include <fmt/core.h>

#include "installation/locations.hpp"
#include "net/descriptor.hpp"
#include "server/log.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;

// The child writes this, or else an error, to a pipe, and closes it.
constexpr std::string_view ready_word = "ready";
constexpr int report_descriptor = STDERR_FILENO + 1;

void report(std::string_view text) {
    const net::Descriptor pipe{report_descriptor};
    // If it fails, the caller has gone and nobody is left to tell.
    [[maybe_unused]] const ssize_t written = write(pipe.get(), text.data(), text.size());
}

/// Lets go of all that the caller had open: a script that reads our output waits for its end.
void detach(int pipe, const fs::path& last_words) {
    setsid();
    prctl(PR_SET_NAME, "quoin");
    if (pipe != report_descriptor) {
        dup3(pipe, report_descriptor, O_CLOEXEC);
    }
    closefrom(report_descriptor + 1);
    const int nothing = open("/dev/null", O_RDWR);
    mkdir(last_words.parent_path().c_str(), S_IRWXU);
    const int errors = open(last_words.c_str(), O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(errors >= 0 ? errors : nothing, STDERR_FILENO);
    closefrom(report_descriptor + 1);
    std::error_code ignored;
    fs::current_path("/", ignored);
}

enum class Lifetime : bool { own, callers };

[[noreturn]] void become_server(Launch launch, int pipe, const fs::path& log) {
    // A broken invariant is reported on standard error, and not through the log.
    detach(pipe, log.parent_path() / "stderr");
    launch.log = LogDestination::file;
    launch.ready = [] { report(ready_word); };
    const auto served = serve(std::move(launch));
    if (!served) {
        report(served.error().message);
    }
    std::exit(served ? EXIT_SUCCESS : EXIT_FAILURE);
}

std::string read_report(const net::Descriptor& pipe) {
    std::string text;
    std::array<char, 1024> buffer{};
    for (;;) {
        const ssize_t size = TEMP_FAILURE_RETRY(read(pipe.get(), buffer.data(), buffer.size()));
        if (size <= 0) {
            return text;
        }
        text.append(buffer.data(), static_cast<std::size_t>(size));
    }
}

Result<pid_t> start_process(Launch launch, Lifetime lifetime) {
    const fs::path log = log_path(installation::folder_of(launch.root, launch.name));
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        return net::cannot("make", "a pipe");
    }
    const net::Descriptor reading{ends[0]};
    net::Descriptor writing{ends[1]};
    const pid_t child = fork();
    if (child < 0) {
        return net::cannot("make", "a process");
    }
    if (child == 0) {
        if (lifetime == Lifetime::callers) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        }
        become_server(std::move(launch), writing.get(), log);
    }
    writing = net::Descriptor{};
    const std::string text = read_report(reading);
    if (text == ready_word) {
        return child;
    }
    waitpid(child, nullptr, 0);
    return fail(text.empty() ? fmt::format("it ended while starting; see {}", log.native()) : text);
}

}  // namespace

Result<void> start_in_background(Launch launch) {
    return start_process(std::move(launch), Lifetime::own).map([](pid_t /*process*/) {});
}

Result<pid_t> start_as_child(Launch launch) {
    return start_process(std::move(launch), Lifetime::callers);
}

}  // namespace quoin::server
