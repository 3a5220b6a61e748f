// A program that the trigger monitor has started. It is left running if this is destroyed. Main
// thread only.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "base/result.hpp"
#include "cli/triggering/invocation.hpp"

namespace quoin::cli {

struct Ending {
    /// Whether the shell said that it could not find the program, or not execute it.
    bool never_started;
    /// Such as `exit code 0`.
    std::string description;
    /// By SIGKILL or SIGTERM, which unlike a crash say nothing of how its next start would go.
    bool was_killed = false;
};

class Child {
public:
    static Result<Child> start(Invocation invocation);

    // After either has given an ending, call neither again.
    [[nodiscard]] Ending wait() const;
    [[nodiscard]] std::optional<Ending> poll() const;

private:
    explicit Child(pid_t id) : id_(id) {}

    [[nodiscard]] std::optional<Ending> reap(int options) const;

    pid_t id_;
};

}  // namespace quoin::cli
