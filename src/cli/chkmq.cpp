// `chkmqstarted`, `chkmqready` and `chkmqhealthy`: the probes of IBM's container. They ask the
// folder's lock, and a replica's socket, so they need no port and no login.
#include <cstdlib>

#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "server/group/control.hpp"

namespace quoin::cli {
namespace {

using server::Phase;

class Probe final : public Subcommand {
public:
    /// It passes in the phases from `first` to `last`.
    Probe(std::string_view name, std::string_view summary, Phase first, Phase last)
        : name_(name), summary_(summary), first_(first), last_(last) {}

    Usage usage() override {
        return {.name = name_,
                .summary = summary_,
                .options{{"NAME", &queue_manager_,
                          "The queue manager; otherwise $MQ_QMGR_NAME, or the default one"}},
                .details = "Exit codes: 0 yes, 1 no.",
                .syntax = Syntax::ibm,
                .misuse_code = 1};
    }

    int run() override {
        const char* const from_environment = std::getenv("MQ_QMGR_NAME");
        if (!queue_manager_ && from_environment != nullptr && *from_environment != '\0') {
            queue_manager_ = from_environment;
        }
        const auto found = find_existing(queue_manager_);
        if (!found) {
            fmt::print(stderr, "{}\n", found.error().message);
            return 1;
        }
        fmt::print("QMNAME({}) STATUS({})\n", found->name.view(), server::text_of(found->status));
        const std::optional<server::Holder>& holder = found->status.holder;
        return holder && passes_in(holder->phase, found->folder) ? 0 : 1;
    }

private:
    /// A follower's start is over when it has caught up, for which a rolling upgrade must wait.
    [[nodiscard]] bool passes_in(Phase phase, const std::filesystem::path& folder) const {
        if (phase < first_ || phase > last_) {
            return false;
        }
        if (phase != Phase::replica || first_ == Phase::starting) {
            return true;
        }
        const Result<replica::Report> group = server::group::ask_for_report(folder);
        return group && group->own().is_in_sync;
    }

    std::string_view name_;
    std::string_view summary_;
    Phase first_;
    Phase last_;
    std::optional<std::string> queue_manager_;
};

}  // namespace

std::unique_ptr<Subcommand> make_chkmqstarted() {
    return std::make_unique<Probe>("chkmqstarted", "Tell whether a queue manager's start is over",
                                   Phase::running, Phase::replica);
}

std::unique_ptr<Subcommand> make_chkmqready() {
    return std::make_unique<Probe>("chkmqready", "Tell whether a queue manager takes connections",
                                   Phase::running, Phase::running);
}

std::unique_ptr<Subcommand> make_chkmqhealthy() {
    return std::make_unique<Probe>("chkmqhealthy",
                                   "Tell whether a queue manager's process is there",
                                   Phase::starting, Phase::replica);
}

}  // namespace quoin::cli
