// `runmqsc`: runs MQSC, with IBM's flags.
#include <fmt/core.h>

#include "cli/messaging/script_run.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/input.hpp"

namespace quoin::cli {
namespace {

class Runmqsc final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "runmqsc",
                .summary = "Run MQSC commands from standard input or a file",
                .options =
                    {
                        {"-c", &as_client_, "Connect as a client, through MQSERVER"},
                        {"-e", &run_.no_echo, "Do not echo the commands"},
                        {"-f", &run_.files, "Read the commands from a file", "FILE"},
                        {"-u", &user_,
                         "Connect as this user; the password is the first line of input", "USER"},
                        {"-v", &run_.check_only, "Check the commands, without a queue manager"},
                        {"NAME", &run_.destination.queue_manager,
                         "The queue manager, if not the default one"},
                    },
                .details = R"(END, or the end of the input, ends the run.

Exit codes: 0 every command succeeded, 10 some did not, 20 the input could not be run.)",
                .syntax = Syntax::ibm,
                .misuse_code = mqsc_not_run};
    }

    int run() override {
        run_.destination.binding = as_client_ ? MQCNO_CLIENT_BINDING : MQCNO_LOCAL_BINDING;
        if (user_) {
            auto password = read_password();
            if (!password) {
                fmt::print(stderr, "runmqsc: {}\n", password.error().message);
                return mqsc_not_run;
            }
            run_.destination.login = Login{*user_, std::move(*password)};
        }
        return run_scripts(run_);
    }

private:
    ScriptRun run_{.program = "runmqsc"};
    bool as_client_ = false;
    std::optional<std::string> user_;
};

}  // namespace

std::unique_ptr<Subcommand> make_runmqsc() {
    return std::make_unique<Runmqsc>();
}

}  // namespace quoin::cli
