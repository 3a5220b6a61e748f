// `quoin mqsc`: runs MQSC from arguments, files or standard input.
#include "cli/messaging/script_run.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

class Mqsc final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "mqsc",
            .summary = "Define, change and display objects with MQSC commands",
            .options =
                {
                    {"COMMAND", &run_.commands, "Commands, run after any files"},
                    manager_option(run_.destination),
                    {"-f,--file", &run_.files, "A script; - is standard input", "FILE"},
                    {"--check", &run_.check_only, "Check the commands, without a queue manager"},
                    {"-q,--quiet", &run_.responses_only,
                     "Print only the responses: no heading, echo or summary"},
                },
            .details = R"(With no COMMAND and no file, commands are read from standard input.

Examples:
  quoin mqsc 'DEFINE QLOCAL(ORDERS) DEFPSIST(YES) MAXDEPTH(100000)'
  quoin mqsc -q 'DISPLAY QLOCAL(*) WHERE(CURDEPTH GT 0)'
  quoin mqsc --check --file site.mqsc

Exit codes: 0 every command succeeded, 10 some did not, 20 the input could not be run,
2 bad command line.)"};
    }

    int run() override { return run_scripts(run_); }

private:
    ScriptRun run_{.program = "quoin mqsc"};
};

}  // namespace

std::unique_ptr<Subcommand> make_mqsc() {
    return std::make_unique<Mqsc>();
}

}  // namespace quoin::cli
