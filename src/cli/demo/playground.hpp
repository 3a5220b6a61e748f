// A temporary data folder whose queue managers end, and which is removed, when its owner goes.
//
// A caretaker process does that, so it happens even if the owner is killed, and also to a queue
// manager that somebody has started there with `strmqm`.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/names.hpp"
#include "base/result.hpp"
#include "net/address.hpp"
#include "net/descriptor.hpp"

namespace quoin::cli::demo {

/// `make` and `add` fork, so call them before any thread is started.
class Playground {
public:
    /// The folder's name begins with `quoin-PURPOSE-`. It lies under `parent`, or else $TMPDIR.
    static Result<std::unique_ptr<Playground>> make(
        const std::string& purpose, const std::optional<std::string>& parent = std::nullopt);

    /// Returns when all is gone.
    ~Playground();

    Playground(const Playground&) = delete;
    Playground& operator=(const Playground&) = delete;

    [[nodiscard]] const std::filesystem::path& root() const { return root_; }

    /// Creates and starts a queue manager. `strmqm` will give it the same port. With no address
    /// it takes only local connections.
    Result<pid_t> add(const QueueManagerName& name,
                      const std::optional<net::Address>& address) const;

    /// From now on, this process and its children connect to its queue managers and no others.
    void enter() const;

private:
    explicit Playground(std::filesystem::path root) : root_(std::move(root)) {}

    Result<void> start_caretaker();

    std::filesystem::path root_;
    pid_t caretaker_ = 0;
    /// The caretaker acts when this closes.
    net::Descriptor lifeline_;
};

}  // namespace quoin::cli::demo
