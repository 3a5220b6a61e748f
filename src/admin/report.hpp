// Runs MQSC for a caller that wants more than what runmqsc prints. Engine thread only.
#pragma once

#include <optional>
#include <string_view>

#include "admin/execute.hpp"
#include "wire/administration.hpp"

namespace quoin::admin {

struct Report : wire::CommandResponse {
    /// Unset after a syntax error.
    std::optional<Command> command = {};
    Attempt<Shown> result = Shown{};
};

/// As `run_command`.
void report_on(const Context& context, std::string_view text, Callback<Report> done);

}  // namespace quoin::admin
