#include "cli/demo/playground.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <set>
#include <thread>

#include "installation/locations.hpp"
#include "server/background.hpp"
#include "server/folder_lock.hpp"
#include "server/settings.hpp"

namespace quoin::cli::demo {
namespace {

namespace fs = std::filesystem;

/// Longer than a queue manager gives its channels and its clients together.
constexpr std::chrono::seconds time_to_stop{10};

std::set<pid_t> servers_in(const fs::path& root) {
    std::set<pid_t> servers;
    for (const QueueManagerName& name : installation::queue_managers(root)) {
        const auto status = server::status_of(installation::folder_of(root, name));
        if (status && status->holder && status->holder->process > 0) {
            servers.insert(status->holder->process);
        }
    }
    return servers;
}

void clear_away(const fs::path& root) {
    const auto deadline = std::chrono::steady_clock::now() + time_to_stop;
    std::set<pid_t> asked;
    for (auto servers = servers_in(root); !servers.empty(); servers = servers_in(root)) {
        for (const pid_t process : servers) {
            if (asked.insert(process).second) {
                kill(process, SIGTERM);
            } else if (std::chrono::steady_clock::now() > deadline) {
                kill(process, SIGKILL);
            }
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    std::error_code ignored;
    fs::remove_all(root, ignored);
}

[[noreturn]] void become_caretaker(const fs::path& root, int lifeline) {
    // What ends the owner, or the owner's whole job, must not end this.
    setsid();
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        signal(number, SIG_IGN);
    }
    dup2(lifeline, STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    char nothing = 0;
    TEMP_FAILURE_RETRY(read(STDIN_FILENO, &nothing, 1));
    clear_away(root);
    _exit(EXIT_SUCCESS);
}

}  // namespace

Result<std::unique_ptr<Playground>> Playground::make(const std::string& purpose,
                                                     const std::optional<std::string>& parent) {
    std::error_code error;
    const fs::path temporary = parent ? fs::path{*parent} : fs::temp_directory_path(error);
    if (error) {
        return net::cannot("use", "the folder for temporary files (TMPDIR)", error.value());
    }
    std::string root = fs::absolute(temporary / ("quoin-" + purpose + "-XXXXXX"), error);
    if (mkdtemp(root.data()) == nullptr) {
        return net::cannot("create a folder in", temporary.native());
    }
    std::unique_ptr<Playground> playground{new Playground{root}};
    return playground->start_caretaker().map([&] { return std::move(playground); });
}

Playground::~Playground() {
    lifeline_ = net::Descriptor{};
    if (caretaker_ > 0) {
        TEMP_FAILURE_RETRY(waitpid(caretaker_, nullptr, 0));
    }
    // There may have been no caretaker, or somebody may have killed it.
    clear_away(root_);
}

Result<void> Playground::start_caretaker() {
    // So that a queue manager that is ended meanwhile leaves no zombie.
    signal(SIGCHLD, SIG_IGN);
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        return net::cannot("make", "a pipe");
    }
    const net::Descriptor reading{ends[0]};
    lifeline_ = net::Descriptor{ends[1]};
    caretaker_ = fork();
    if (caretaker_ == 0) {
        become_caretaker(root_, reading.get());
    }
    return caretaker_ < 0 ? net::cannot("make", "a process") : Result<void>{};
}

Result<pid_t> Playground::add(const QueueManagerName& name,
                              const std::optional<net::Address>& address) const {
    return installation::create_folder(root_, name)
        .and_then([&](const fs::path& folder) {
            return address ? server::write_settings(folder, {.port = address->port()})
                           : Result<void>{};
        })
        .and_then([&] {
            return server::start_as_child({.root = root_, .name = name, .address = address});
        });
}

void Playground::enter() const {
    setenv("QUOIN_DATA", root_.c_str(), 1);
    setenv("MQ_CONNECT_TYPE", "LOCAL", 1);
    unsetenv("MQSERVER");
    unsetenv("QUOIN_USER");
}

}  // namespace quoin::cli::demo
