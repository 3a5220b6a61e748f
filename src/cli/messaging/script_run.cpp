#include "cli/messaging/script_run.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include <fmt/core.h>

#include "admin/completion.hpp"
#include "admin/mqsc.hpp"
#include "cli/terminal/input.hpp"
#include "cli/terminal/line_editor.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

using admin::Statement;
using wire::CommandOutcome;

std::string_view message_for(Reason reason) {
    switch (reason) {
        case Reason::q_mgr_name_error:
            return "AMQ8118E: Quoin queue manager does not exist.";
        case Reason::not_authorized:
            return "AMQ8135E: Not authorized.";
        case Reason::connection_broken:
            return "AMQ8145E: Connection broken.";
        case Reason::q_mgr_quiescing:
        case Reason::q_mgr_stopping:
            return "AMQ8156E: Quoin queue manager quiescing.";
        default:
            return "AMQ8146E: Quoin queue manager not available.";
    }
}

/// `many` follows the number.
std::string counted(std::size_t count, std::string_view none, std::string_view one,
                    std::string_view many) {
    return count > 1 ? fmt::format("{} {}\n", count, many)
                     : fmt::format("{}\n", count == 0 ? none : one);
}

class Runner {
public:
    explicit Runner(const ScriptRun& run) : run_(run) {}

    int run() {
        std::vector<Input> inputs = open_inputs();
        if (broken_) {
            return mqsc_not_run;
        }
        start();
        if (reads_standard_input() && can_edit_lines()) {
            converse();
        } else {
            std::ranges::for_each(inputs, [&](Input& input) { run_input(input); });
        }
        for (const std::string& command : run_.commands) {
            run_statements(admin::read_script(command));
        }
        summarise();
        return broken_ ? mqsc_not_run : malformed_ + failed_ > 0 ? mqsc_some_failed : 0;
    }

private:
    [[nodiscard]] bool reads_standard_input() const {
        return run_.files.empty() && run_.commands.empty();
    }

    /// All are opened first, so that a mistyped name stops the run before it changes anything.
    std::vector<Input> open_inputs() {
        std::vector<Input> inputs;
        for (const auto& path :
             reads_standard_input() ? std::vector<std::string>{"-"} : run_.files) {
            if (auto input = Input::open(path)) {
                inputs.push_back(std::move(*input));
            } else {
                give_up(input.error());
            }
        }
        return inputs;
    }

    void start() {
        std::string name = run_.destination.queue_manager;
        std::optional<Refusal> refusal;
        if (!run_.check_only) {
            if (auto session = Session::connect(run_.destination)) {
                session_.emplace(std::move(*session));
                name = session_->queue_manager_name().value_or(name);
            } else {
                refusal = session.error();
            }
        }
        if (!run_.responses_only) {
            print(fmt::format("Quoin {}, under the Apache License 2.0.\nStarting MQSC{}{}.\n\n\n",
                              QUOIN_VERSION, name.empty() ? "" : " for queue manager ", name));
        }
        if (refusal) {
            give_up(*refusal);
        }
    }

    void run_input(Input& input) {
        admin::ScriptReader reader;
        for (bool at_end = false; !at_end && !broken_ && !reader.ended();) {
            const auto bytes = input.read_some();
            if (!bytes) {
                give_up(bytes.error());
                return;
            }
            at_end = bytes->empty();
            run_statements(at_end ? reader.finish() : reader.read(*bytes));
        }
    }

    void converse() {
        admin::ScriptReader reader;
        const Completer completer = [&](std::string_view typed) {
            return admin::completions(std::string{reader.unfinished()}.append(typed));
        };
        for (bool at_end = false; !at_end && !broken_ && !reader.ended();) {
            const std::optional<std::string> line = edit_line(completer);
            at_end = !line;
            run_statements(line ? reader.read(*line + '\n') : reader.finish());
        }
    }

    void run_statements(std::span<const Statement> statements) {
        for (const Statement& statement : statements) {
            if (!broken_) {
                echo(statement);
            }
            if (!broken_ && statement.role == Statement::Role::command) {
                run_command(statement);
            }
        }
    }

    void echo(const Statement& statement) {
        if (run_.no_echo || run_.responses_only) {
            return;
        }
        std::string number =
            statement.role == Statement::Role::remark ? "" : std::to_string(commands_ + 1);
        std::string text;
        for (const std::string& line : statement.lines) {
            text += fmt::format("{:>6} :{}{}\n", std::exchange(number, {}), line.empty() ? "" : " ",
                                line);
        }
        print(text);
    }

    void run_command(const Statement& command) {
        ++commands_;
        const auto response = run_.check_only || !command.fault.empty()
                                  ? admin::check_command(command)
                                  : client::run_command(session_->handle(), command.text);
        if (!response) {
            ++failed_;
            give_up(response.error());
            return;
        }
        malformed_ += response->outcome == CommandOutcome::syntax_error ? 1 : 0;
        failed_ += response->outcome == CommandOutcome::failed ? 1 : 0;
        print(response->text);
    }

    void summarise() {
        if (run_.responses_only) {
            return;
        }
        print(counted(commands_, "No MQSC commands read.", "One MQSC command read.",
                      "MQSC commands read."));
        print(counted(malformed_, "No commands have a syntax error.",
                      "One command has a syntax error.", "commands have a syntax error."));
        if (!run_.check_only || failed_ > 0) {
            print(counted(failed_, "All valid MQSC commands were processed.",
                          "One valid MQSC command could not be processed.",
                          "valid MQSC commands could not be processed."));
        }
    }

    /// A run whose report nobody can read must not go on changing things.
    void print(std::string_view text) {
        if (!output_failed_) {
            if (const auto written = output_.write(text); !written) {
                output_failed_ = true;
                give_up(written.error());
            }
        }
    }

    void give_up(const Refusal& refusal) {
        broken_ = true;
        print(fmt::format("{}\n   {}\n\n", message_for(refusal.reason), describe(refusal)));
    }

    void give_up(const Error& error) {
        broken_ = true;
        fmt::print(stderr, "{}: {}\n", run_.program, escaped(error.message));
    }

    const ScriptRun& run_;
    StandardOutput output_;
    std::optional<Session> session_;
    std::size_t commands_ = 0;
    std::size_t malformed_ = 0;
    std::size_t failed_ = 0;
    bool broken_ = false;
    bool output_failed_ = false;
};

}  // namespace

int run_scripts(const ScriptRun& run) {
    return Runner{run}.run();
}

}  // namespace quoin::cli
