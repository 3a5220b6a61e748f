// `runmqtrm` and `runmqtmc`: the trigger monitor, connected locally or as a client.
#include <fmt/core.h>

#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "cli/triggering/monitor.hpp"

namespace quoin::cli {
namespace {

constexpr int exit_interrupted = 10;
constexpr int exit_not_run = 20;

class TriggerMonitor final : public Subcommand {
public:
    TriggerMonitor(std::string_view name, std::string_view summary, MQLONG binding)
        : name_(name), summary_(summary), destination_{.binding = binding} {}

    Usage usage() override {
        return {
            .name = name_,
            .summary = summary_,
            .options =
                {
                    {"-m", &destination_.queue_manager, "The queue manager, if not the default one",
                     "NAME"},
                    {"-q", &queue_, "The initiation queue, if not SYSTEM.DEFAULT.INITIATION.QUEUE",
                     "QUEUE"},
                },
            .details =
                R"(For each trigger message it runs the process's APPLICID, then the MQTMC2 as one argument,
then ENVRDATA. Whoever can define a process can run commands as this program's user.

Exit codes: 0 the queue manager is ending, 10 an error stopped it, 20 it could not start.)",
            .syntax = Syntax::ibm,
            .misuse_code = exit_not_run};
    }

    int run() override {
        const Result<OpenQueue> queue =
            open_queue(destination_, queue_, MQOO_INPUT_AS_Q_DEF | MQOO_NO_READ_AHEAD);
        if (!queue) {
            return end(queue.error().message, exit_not_run);
        }
        const Outcome<std::string> queue_manager = queue->session.queue_manager_name();
        if (!queue_manager) {
            return end(describe(queue_manager.error()), exit_not_run);
        }
        const Refusal cause = monitor_triggers(*queue, *queue_manager);
        const bool is_orderly =
            cause.reason == Reason::q_mgr_quiescing || cause.reason == Reason::q_mgr_stopping;
        return end("ended by " + describe(cause), is_orderly ? 0 : exit_interrupted);
    }

private:
    [[nodiscard]] int end(std::string_view message, int exit_code) const {
        fmt::print(stderr, "{}: {}\n", name_, escaped(message));
        return exit_code;
    }

    std::string_view name_;
    std::string_view summary_;
    Destination destination_;
    std::string queue_ = "SYSTEM.DEFAULT.INITIATION.QUEUE";
};

}  // namespace

std::unique_ptr<Subcommand> make_runmqtrm() {
    return std::make_unique<TriggerMonitor>("runmqtrm", "Start programs when their queues trigger",
                                            MQCNO_LOCAL_BINDING);
}

std::unique_ptr<Subcommand> make_runmqtmc() {
    return std::make_unique<TriggerMonitor>("runmqtmc", "The same as a client, through MQSERVER",
                                            MQCNO_CLIENT_BINDING);
}

}  // namespace quoin::cli
