// MQSC scripts that are applied while a queue manager starts, before any application can connect.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "admin/context.hpp"
#include "admin/script.hpp"
#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "base/runtime.hpp"

namespace quoin::server {

struct Script {
    /// What the log calls it.
    std::string origin;
    std::vector<admin::Statement> commands;
};

Script make_script(std::string origin, std::string_view text);

/// Reads files, in this order. A folder stands for its `*.mqsc` files, in order of name.
Result<std::vector<Script>> load_scripts(std::span<const std::filesystem::path> paths);

/// What runmqsc would print for a command, as part of one line.
std::string in_one_line(std::string_view response);

/// Runs each command in turn, and logs the place of any that fails. Engine thread only. Its
/// arguments outlive it, and it outlives the runtime's jobs.
class ScriptRunner {
public:
    ScriptRunner(const admin::Context& context, Runtime& runtime, Diagnostics& log)
        : context_(context), runtime_(runtime), log_(log) {}

    /// `done` runs when all of it is durable.
    void run(std::vector<Script> scripts, Job done);

private:
    void run_next();

    admin::Context context_;
    Runtime& runtime_;
    Diagnostics& log_;
    std::vector<Script> scripts_;
    Job done_;
    std::size_t script_ = 0;
    std::size_t command_ = 0;
    std::size_t failures_ = 0;
};

}  // namespace quoin::server
