// A temporary data folder whose queue managers end, and which is removed, when its owner goes.
//
// A caretaker process does that, so it happens even if the owner is killed, and also to a queue
// manager that somebody has started there with `strmqm`.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>

#include "base/names.hpp"
#include "base/result.hpp"
#include "net/address.hpp"
#include "net/descriptor.hpp"

namespace quoin::cli::demo {

/// `make` and `add` fork, so call them before any thread is started.
class Playground {
public:
    static Result<std::unique_ptr<Playground>> make();

    /// Returns when all is gone.
    ~Playground();

    Playground(const Playground&) = delete;
    Playground& operator=(const Playground&) = delete;

    [[nodiscard]] const std::filesystem::path& root() const { return root_; }

    /// Creates and starts a queue manager. `strmqm` will give it the same port.
    Result<void> add(const QueueManagerName& name, const net::Address& address) const;

private:
    explicit Playground(std::filesystem::path root) : root_(std::move(root)) {}

    Result<void> start_caretaker();

    std::filesystem::path root_;
    pid_t caretaker_ = 0;
    /// The caretaker acts when this closes.
    net::Descriptor lifeline_;
};

}  // namespace quoin::cli::demo
