#include "sizing/measuring/flow_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <ctime>
#include <deque>
#include <fstream>
#include <stdexcept>
#include <thread>

#include "net/descriptor.hpp"
#include "sizing/measuring/must.hpp"

namespace quoin::sizing {
namespace {

constexpr std::chrono::seconds time_to_end{5};

/// The parent has threads, so this may only make system calls.
[[noreturn]] void become_flow(pid_t parent, int log, char* const* arguments) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Ctrl-C is for the parent, which would otherwise take the flow's end for a fault.
    setsid();
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    if (getppid() == parent) {
        execv("/proc/self/exe", arguments);
    }
    _exit(EXIT_FAILURE);
}

}  // namespace

double cpu_seconds_of(pid_t process) {
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0) {
        throw std::runtime_error{"cannot read the CPU clock of process " + std::to_string(process)};
    }
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

FlowProcess::FlowProcess(std::vector<std::string> arguments, std::filesystem::path log)
    : log_(std::move(log)) {
    arguments.insert(arguments.begin(), {"quoin", "flow", "run"});
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) {
        pointers.push_back(argument.data());
    }
    pointers.push_back(nullptr);

    const net::Descriptor output{
        open(log_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    if (!output.valid()) {
        must<void>(net::cannot("create", log_.native()));
    }
    // While this is ignored, a child that ends gives up its id, and we might signal a stranger.
    signal(SIGCHLD, SIG_DFL);
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ == 0) {
        become_flow(parent, output.get(), pointers.data());
    }
    if (id_ < 0) {
        must<void>(net::cannot("make", "a process"));
    }
}

FlowProcess::~FlowProcess() {
    dismiss();
    const auto deadline = std::chrono::steady_clock::now() + time_to_end;
    while (!has_ended()) {
        if (std::chrono::steady_clock::now() > deadline) {
            kill(id_, SIGKILL);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
}

bool FlowProcess::is_ready() const {
    std::ifstream file{log_};
    for (std::string line; std::getline(file, line);) {
        // The line about a flow has its name, which could be anything.
        if (line.find("Ready") != std::string::npos && line.find("Running") == std::string::npos) {
            return true;
        }
    }
    return false;
}

std::string FlowProcess::last_words() const {
    constexpr std::size_t most_lines = 5;
    std::ifstream file{log_};
    std::deque<std::string> lines;
    for (std::string line; std::getline(file, line);) {
        lines.push_back(std::move(line));
        if (lines.size() > most_lines) {
            lines.pop_front();
        }
    }
    std::string words = lines.empty() ? "The flow logged nothing" : "The flow's log ends:";
    for (const std::string& line : lines) {
        words += "\n  " + line;
    }
    return words;
}

void FlowProcess::check_running() {
    if (has_ended()) {
        throw std::runtime_error{"the flow has ended. " + last_words()};
    }
}

void FlowProcess::dismiss() const {
    if (!is_reaped_) {
        kill(id_, SIGTERM);
    }
}

bool FlowProcess::has_ended() {
    is_reaped_ = is_reaped_ || waitpid(id_, nullptr, WNOHANG) != 0;
    return is_reaped_;
}

}  // namespace quoin::sizing
