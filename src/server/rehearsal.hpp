// An isolated queue manager on which scripts can be tried, and of which nothing is left afterwards.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <vector>

#include "base/names.hpp"
#include "base/result.hpp"
#include "server/scripts.hpp"

namespace quoin::server {

class Rehearsal {
public:
    /// It has no TCP port. This forks, so call it before any thread is started.
    static Result<std::unique_ptr<Rehearsal>> start(const QueueManagerName& name,
                                                    std::vector<Script> scripts);
    ~Rehearsal();

    Rehearsal(const Rehearsal&) = delete;
    Rehearsal& operator=(const Rehearsal&) = delete;

    /// What QUOIN_DATA must be to connect to it.
    [[nodiscard]] const std::filesystem::path& root() const { return root_; }

private:
    explicit Rehearsal(std::filesystem::path root) : root_(std::move(root)) {}

    std::filesystem::path root_;
    pid_t process_ = 0;
};

}  // namespace quoin::server
