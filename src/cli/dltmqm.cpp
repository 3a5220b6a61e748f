// `dltmqm`: deletes a queue manager, with its messages and definitions.
#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "server/creation.hpp"

namespace quoin::cli {
namespace {

class Dltmqm final : public ControlCommand {
public:
    Usage usage() override {
        return {
            .name = "dltmqm",
            .summary = "Delete a queue manager and all its messages",
            .options{
                quiet_option(),
                {"NAME", &name_, "The queue manager", {}, Presence::required},
            },
            .details =
                "Exit codes: 0 deleted, 5 it is running, 16 it does not exist,\n"
                "39 bad parameter, 71 failed, 72 bad name.",
            .syntax = Syntax::ibm,
            .misuse_code = static_cast<int>(ExitCode::invalid_parameter),
        };
    }

private:
    ControlResult<void> act() override {
        const auto found = find_existing(name_);
        if (!found) {
            return failure_of(found);
        }
        if (found->status.holder) {
            return still_running(*found->status.holder);
        }
        if (const auto deleted = server::delete_queue_manager(found->root, found->name); !deleted) {
            return fail_with(ExitCode::unexpected_error, "dltmqm: " + deleted.error().message);
        }
        say("Quoin queue manager '{}' deleted.", name_);
        return {};
    }

    std::string name_;
};

}  // namespace

std::unique_ptr<Subcommand> make_dltmqm() {
    return std::make_unique<Dltmqm>();
}

}  // namespace quoin::cli
