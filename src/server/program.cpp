#include "server/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>

#include <fmt/core.h>

#include "net/descriptor.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;

/// A pipe that nobody reads is an error, and not a wait that would hold up every other service.
Result<net::Descriptor> open_for_output(const fs::path& folder, const std::string& name) {
    const fs::path path = name.empty() ? "/dev/null" : folder / name;
    net::Descriptor file{open(path.c_str(),
                              O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
                              S_IRUSR | S_IWUSR)};
    if (!file.valid() || fcntl(file.get(), F_SETFL, O_APPEND) != 0) {
        return net::cannot("write to", path.native());
    }
    return file;
}

std::vector<std::string> environment_with(admin::Variables variables) {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
            variables.emplace(text.substr(0, equals), text.substr(equals + 1));
        }
    }
    std::vector<std::string> entries;
    for (const auto& [name, value] : variables) {
        entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// All that the child is to have in place of what it would inherit.
struct Surroundings {
    Surroundings(const fs::path& folder, int output, int errors) {
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());

        sigset_t signals{};
        posix_spawnattr_init(&attributes);
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes, &signals);
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(&attributes, &signals);
        // In its own session, a `kill 0` reaches nobody else, and Ctrl-C reaches only the server.
        posix_spawnattr_setflags(
            &attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
    }

    ~Surroundings() {
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    }

    Surroundings(const Surroundings&) = delete;
    Surroundings& operator=(const Surroundings&) = delete;

    posix_spawn_file_actions_t actions{};
    posix_spawnattr_t attributes{};
};

}  // namespace

Result<std::shared_ptr<Program>> Program::start(Invocation invocation) {
    const auto output = open_for_output(invocation.folder, invocation.output);
    const auto errors = open_for_output(invocation.folder, invocation.errors);
    if (!output || !errors) {
        return failure_of(output ? errors : output);
    }
    const Surroundings surroundings{invocation.folder, output->get(), errors->get()};
    invocation.arguments.insert(invocation.arguments.begin(), invocation.program);
    std::vector<std::string> environment = environment_with(std::move(invocation.environment));
    pid_t id = 0;
    if (const int error = posix_spawnp(
            &id, invocation.program.c_str(), &surroundings.actions, &surroundings.attributes,
            pointers_to(invocation.arguments).data(), pointers_to(environment).data())) {
        return net::cannot("run", invocation.program, error);
    }
    return std::make_shared<Program>(id);
}

Program::~Program() {
    waitpid(id_, nullptr, WNOHANG);
}

std::optional<Program::Ending> Program::ending() const {
    siginfo_t child{};
    waitid(P_PID, static_cast<id_t>(id_), &child, WEXITED | WNOHANG | WNOWAIT);
    if (child.si_pid == 0) {
        return std::nullopt;
    }
    const bool has_exited = child.si_code == CLD_EXITED;
    return Ending{has_exited && child.si_status == 0,
                  fmt::format("{} {}", has_exited ? "exit code" : "signal", child.si_status)};
}

void Program::terminate() const {
    kill(id_, SIGTERM);
}

}  // namespace quoin::server
