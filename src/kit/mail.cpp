#include "kit/mail.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

#include "kit/file.hpp"

namespace quoin::kit {
namespace {

constexpr std::chrono::seconds patience{30};

std::string wrapped(std::string_view text) {
    // SMTP allows 998.
    constexpr std::size_t longest_line = 900;
    std::string lines;
    while (!text.empty()) {
        const std::size_t length = std::min({text.find('\n'), text.size(), longest_line});
        lines.append(text.substr(0, length)) += '\n';
        text.remove_prefix(length);
        text.remove_prefix(text.starts_with('\n') ? 1 : 0);
    }
    return lines;
}

/// The recipient is an argument, and is not read from the mail. With -i a lone dot is just text.
pid_t start_sendmail(std::string address, const File& mail) {
    std::string name = "sendmail";
    std::string ignore_dots = "-i";
    std::string end_of_options = "--";
    const std::array<char*, 5> arguments{name.data(), ignore_dots.data(), end_of_options.data(),
                                         address.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, mail.descriptor(), STDIN_FILENO);
    pid_t child = 0;
    int error = ENOENT;
    // Its usual folder is not on an ordinary user's PATH.
    for (const char* program : {"sendmail", "/usr/sbin/sendmail"}) {
        if (error == ENOENT) {
            error = posix_spawnp(&child, program, &actions, nullptr, arguments.data(), environ);
        }
    }
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error{error, std::generic_category(), "sendmail did not start"};
    }
    return child;
}

void await(pid_t child) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    int status = 0;
    // In a program that ignores SIGCHLD this ends with no status, which then counts as success.
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() > deadline) {
            kill(child, SIGKILL);
            waitpid(child, nullptr, 0);
            throw std::runtime_error{"sendmail did not end in time"};
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{5});
    }
    if (status != 0) {
        throw std::runtime_error{WIFEXITED(status) ? "sendmail gave exit code " +
                                                         std::to_string(WEXITSTATUS(status))
                                                   : "sendmail was killed"};
    }
}

}  // namespace

void send_mail(const std::string& address, const std::string& subject, std::string_view text) {
    // Unlike a pipe, a file neither blocks nor raises SIGPIPE if sendmail does not read it.
    const File mail{memfd_create("mail", MFD_CLOEXEC)};
    mail.write("To: " + address + "\nSubject: " + subject + "\nAuto-Submitted: auto-generated\n\n" +
               wrapped(text));
    mail.rewind();
    await(start_sendmail(address, mail));
}

}  // namespace quoin::kit
