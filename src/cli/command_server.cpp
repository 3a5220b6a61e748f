#include "cli/command_server.hpp"

#include "cli/transactions.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

// IBM's exit codes.
constexpr ExitCode unexpected_result{10};
constexpr ExitCode failed{20};

/// Each is another spelling of MQSC.
class CommandServerCommand : public ControlCommand {
protected:
    Usage usage_for(std::string_view name, std::string_view summary, std::vector<Option> options,
                    std::string_view details) {
        options.push_back({"NAME", &name_, "The queue manager, unless it is the default one"});
        return {.name = name,
                .summary = summary,
                .options = std::move(options),
                .details = details,
                .syntax = Syntax::ibm,
                .misuse_code = static_cast<int>(failed)};
    }

    ControlResult<std::string> ask(const std::string& command) {
        const auto session = connect_for_transactions(name_);
        if (!session) {
            return fail_with(failed, session.error().message);
        }
        const auto response = client::run_command(session->handle(), command);
        if (!response) {
            return fail_with(failed, fail_to_ask(response.error()).value().message);
        }
        if (response->outcome != wire::CommandOutcome::succeeded) {
            return fail_with(failed, response->text.substr(0, response->text.size() - 1));
        }
        return response->text;
    }

    ControlResult<bool> is_running() {
        return ask("DISPLAY QMSTATUS CMDSERV").map([](const std::string& display) {
            return display.find("CMDSERV(RUNNING)") != std::string::npos;
        });
    }

    ControlResult<void> change_to(bool should_run) {
        return is_running().and_then([&](bool runs) -> ControlResult<void> {
            if (runs == should_run) {
                return fail_with(unexpected_result, runs ? "The command server is running already."
                                                         : "The command server is not running.");
            }
            return ask(should_run ? "START CMDSERV" : "STOP CMDSERV").map([&](const std::string&) {
                say("The command server has {}.", should_run ? "started" : "ended");
            });
        });
    }

private:
    std::optional<std::string> name_;
};

class Strmqcsv final : public CommandServerCommand {
public:
    Usage usage() override {
        return usage_for("strmqcsv", "Start the command server, which answers PCF", {},
                         "Exit codes: 0 started, 10 running already, 20 failed.");
    }

private:
    ControlResult<void> act() override { return change_to(true); }
};

class Endmqcsv final : public CommandServerCommand {
public:
    Usage usage() override {
        return usage_for("endmqcsv", "End the command server",
                         {{"-c", &is_controlled_, "Finish the command in hand: always so"},
                          {"-i", &is_immediate_, "The same"}},
                         "Exit codes: 0 ended, 10 not running, 20 failed.");
    }

private:
    ControlResult<void> act() override { return change_to(false); }

    bool is_controlled_ = false;
    bool is_immediate_ = false;
};

class Dspmqcsv final : public CommandServerCommand {
public:
    Usage usage() override {
        return usage_for("dspmqcsv", "Show whether the command server is running", {},
                         "Exit codes: 0 shown, 20 failed.");
    }

private:
    ControlResult<void> act() override {
        return is_running().map([&](bool runs) {
            say("Quoin Command Server Status . . : {}", runs ? "Running" : "Stopped");
        });
    }
};

}  // namespace

std::unique_ptr<Subcommand> make_strmqcsv() {
    return std::make_unique<Strmqcsv>();
}

std::unique_ptr<Subcommand> make_endmqcsv() {
    return std::make_unique<Endmqcsv>();
}

std::unique_ptr<Subcommand> make_dspmqcsv() {
    return std::make_unique<Dspmqcsv>();
}

}  // namespace quoin::cli
