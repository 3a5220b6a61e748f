// A child process, started without a shell. Any one thread at a time may use it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "admin/service_text.hpp"
#include "base/result.hpp"

namespace quoin::server {

struct Invocation {
    /// A path, or a name to look for in PATH.
    std::string program;
    std::vector<std::string> arguments;
    /// Added to the server's own.
    admin::Variables environment;
    std::filesystem::path folder;
    /// Files to append to. What would go to a blank one is discarded.
    std::string output;
    std::string errors;
};

/// It is reaped only when this is destroyed, so until then its id can name no other process. One
/// that has not ended by then is left running.
class Program {
public:
    /// It blocks. The child has a session of its own, and inherits no descriptor, blocked signal
    /// or ignored one.
    static Result<std::shared_ptr<Program>> start(Invocation invocation);

    explicit Program(pid_t id) : id_(id) {}
    ~Program();

    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    struct Ending {
        bool is_success;
        /// Such as `exit code 1`.
        std::string description;
    };

    [[nodiscard]] pid_t id() const { return id_; }

    /// Empty while it runs.
    [[nodiscard]] std::optional<Ending> ending() const;

    /// Sends SIGTERM.
    void terminate() const;

private:
    pid_t id_;
};

}  // namespace quoin::server
