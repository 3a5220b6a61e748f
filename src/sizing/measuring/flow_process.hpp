// `quoin flow run` as a child process. It is killed if the thread that started it ends.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace quoin::sizing {

/// All that a process has used so far, in all its threads. Throws std::runtime_error.
double cpu_seconds_of(pid_t process);

/// Its calls throw std::runtime_error, with the end of what the flow has logged.
class FlowProcess {
public:
    /// The arguments are those after `quoin flow run`.
    FlowProcess(std::vector<std::string> arguments, std::filesystem::path log);
    ~FlowProcess();

    FlowProcess(const FlowProcess&) = delete;
    FlowProcess& operator=(const FlowProcess&) = delete;

    [[nodiscard]] pid_t id() const { return id_; }
    [[nodiscard]] bool is_ready() const;
    [[nodiscard]] std::string last_words() const;

    void check_running();

    /// Asks it to end, and does not wait.
    void dismiss() const;

private:
    bool has_ended();

    std::filesystem::path log_;
    pid_t id_ = 0;
    bool is_reaped_ = false;
};

}  // namespace quoin::sizing
