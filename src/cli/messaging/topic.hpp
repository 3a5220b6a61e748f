// A topic as a command line names it. Pure.
#pragma once

#include <optional>
#include <string>

#include "base/result.hpp"
#include "cli/frame/subcommand.hpp"

namespace quoin::cli {

struct TopicName {
    std::string string;
    /// A topic object, whose own string goes in front.
    std::optional<std::string> object;

    /// It points into this object.
    Option object_option();

    [[nodiscard]] Result<void> check() const;

    /// For messages to the user.
    [[nodiscard]] std::string spelling() const;
};

}  // namespace quoin::cli
