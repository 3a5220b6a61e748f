#include "server/scripts.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "admin/mqsc.hpp"
#include "engine/queue_manager.hpp"
#include "net/descriptor.hpp"
#include "server/files.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;

Result<std::vector<fs::path>> files_at(const fs::path& path) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
        return std::vector{path};
    }
    std::vector<fs::path> files;
    for (fs::directory_iterator entry{path, error}, end; !error && entry != end;
         entry.increment(error)) {
        if (absl::AsciiStrToLower(entry->path().extension().native()) == ".mqsc") {
            files.push_back(entry->path());
        }
    }
    if (error) {
        return net::cannot("read", path.native(), error.value());
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace

Script make_script(std::string origin, std::string_view text) {
    Script script{std::move(origin), admin::read_script(text)};
    std::erase_if(script.commands, [](const admin::Statement& statement) {
        return statement.role != admin::Statement::Role::command;
    });
    return script;
}

Result<std::vector<Script>> load_scripts(std::span<const fs::path> paths) {
    std::vector<Script> scripts;
    for (const fs::path& path : paths) {
        const auto files = files_at(path);
        if (!files) {
            return failure_of(files);
        }
        for (const fs::path& file : *files) {
            const auto text = read_file(file);
            if (!text) {
                return failure_of(text);
            }
            scripts.push_back(make_script(file, *text));
        }
    }
    return scripts;
}

std::string in_one_line(std::string_view response) {
    // A summary of the syntax follows these, and is for someone at a keyboard.
    std::string line{
        response.substr(0, std::min(response.find("AMQ8426I"), response.find("AMQ8427I")))};
    std::ranges::replace(line, '\n', ' ');
    absl::RemoveExtraAsciiWhitespace(&line);
    return line;
}

void ScriptRunner::run(std::vector<Script> scripts, Job done) {
    scripts_ = std::move(scripts);
    done_ = std::move(done);
    runtime_.soon([this] { run_next(); });
}

void ScriptRunner::run_next() {
    while (script_ < scripts_.size() && command_ == scripts_[script_].commands.size()) {
        log_.information(fmt::format("Applied {}: {} of {} commands succeeded",
                                     scripts_[script_].origin, command_ - failures_, command_));
        ++script_;
        command_ = failures_ = 0;
    }
    if (script_ == scripts_.size()) {
        scripts_ = {};
        context_.queue_manager.when_durable(std::move(done_));
        return;
    }
    const Script& script = scripts_[script_];
    const admin::Statement& command = script.commands[command_++];
    admin::run_command(context_, command, [&](const admin::Response& response) {
        if (response.outcome != wire::CommandOutcome::succeeded) {
            ++failures_;
            log_.warning(fmt::format("{}:{}: {}", script.origin, command.line_number,
                                     in_one_line(response.text)));
        }
        runtime_.soon([this] { run_next(); });
    });
}

}  // namespace quoin::server
