// What the commands that create, start, end and delete queue managers have in common.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "base/names.hpp"
#include "base/result.hpp"
#include "cli/frame/subcommand.hpp"
#include "server/folder_lock.hpp"

namespace quoin::cli {

/// IBM's exit codes.
enum class ExitCode : int {
    running = 5,
    already_exists = 8,
    does_not_exist = 16,
    not_resolved = 32,
    unknown_resource_manager = 34,
    invalid_arguments = 36,
    invalid_parameter = 39,
    not_available = 40,
    stopping = 49,
    unexpected_error = 71,
    name_error = 72,
    unknown_transaction = 85,
    no_transactions = 102,
};

struct ControlFailure {
    ExitCode code;
    std::string message;
};

template <typename T>
using ControlResult = tl::expected<T, ControlFailure>;

inline tl::unexpected<ControlFailure> fail_with(ExitCode code, std::string message) {
    return tl::unexpected<ControlFailure>{ControlFailure{code, std::move(message)}};
}

/// A queue manager's name and folder, whether or not it exists.
struct Place {
    std::filesystem::path root;
    QueueManagerName name;
    std::filesystem::path folder;
};

/// Without a name, the default queue manager.
ControlResult<Place> place_of(const std::optional<std::string>& name);

struct Existing : Place {
    server::Status status;
};

ControlResult<Existing> find_existing(const std::optional<std::string>& name);

tl::unexpected<ControlFailure> still_running(const server::Holder& holder);

/// A control command that reports its progress, unless given `-z`, and fails with IBM's codes.
class ControlCommand : public Subcommand {
public:
    int run() final;

protected:
    [[nodiscard]] Option quiet_option() { return {"-z", &quiet_, "Print nothing"}; }

    template <typename... Arguments>
    void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        say_line(fmt::format(format, std::forward<Arguments>(arguments)...));
    }

private:
    virtual ControlResult<void> act() = 0;
    void say_line(std::string_view line) const;

    bool quiet_ = false;
};

}  // namespace quoin::cli
