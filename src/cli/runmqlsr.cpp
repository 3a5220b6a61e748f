// `runmqlsr` and `endmqlsr`. A listener is part of the queue manager's process, so they only ask
// that to open and close ports.
#include <csignal>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "admin/mqsc/spelling.hpp"
#include "cli/control.hpp"
#include "cli/orders.hpp"
#include "cli/subcommands.hpp"
#include "server/scripts.hpp"

namespace quoin::cli {
namespace {

class Runmqlsr final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "runmqlsr",
            .summary = "Have a running queue manager listen on a port, for as long as this runs",
            .options{
                {"-t", &transport_, "tcp", "TYPE"},
                {"-p", Number{&port_, 1, UINT16_MAX}, "The port (1414)", "PORT"},
                {"-i", &address_, "The address, as in a listener's IPADDR", "ADDRESS"},
                {"-b", Number{&backlog_, 0, 999'999'999}, "The listener's BACKLOG", "N"},
                {"-m", &destination_.queue_manager, "The queue manager, if not the default one",
                 "NAME"},
            },
            .details =
                "It ends on a signal, on endmqlsr, or with the queue manager.\n"
                "Exit codes: 0 it has listened and ended, 20 it could not listen.",
            .syntax = Syntax::ibm,
            .misuse_code = exit_not_run};
    }

    int run() override {
        sigset_t signals{};
        sigemptyset(&signals);
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            struct sigaction action{};
            if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
                sigaddset(&signals, number);
            }
        }
        sigprocmask(SIG_BLOCK, &signals, nullptr);
        return exit_code_for("runmqlsr", start().map([&] {
            const timespec interval{.tv_sec = 1, .tv_nsec = 0};
            while (sigtimedwait(&signals, nullptr, &interval) < 0 && act("DISPLAY LSSTATUS")) {
            }
            // If the queue manager has ended, the definition stays, and never starts by itself.
            static_cast<void>(act("STOP LISTENER", "IGNSTATE(YES)").and_then([&] {
                return act("DELETE LISTENER");
            }));
        }));
    }

private:
    [[nodiscard]] Result<void> start() const {
        if (!absl::EqualsIgnoreCase(transport_, "tcp")) {
            return fail("the only transport is tcp");
        }
        const std::string attributes =
            fmt::format("TRPTYPE(TCP) CONTROL(MANUAL) PORT({}) IPADDR({}) BACKLOG({}) REPLACE",
                        port_.value_or(0), admin::mqsc::in_quotes(address_), backlog_.value_or(0));
        if (act("DISPLAY LSSTATUS")) {
            return fail("it is listening on that port already");
        }
        return act("DEFINE LISTENER", attributes).and_then([&] {
            return act("START LISTENER").or_else([&](const Error& /*reported*/) {
                static_cast<void>(act("DELETE LISTENER"));
            });
        });
    }

    [[nodiscard]] Result<void> act(std::string_view command, std::string_view rest = {}) const {
        constexpr std::int64_t usual_port = 1414;
        return order(destination_,
                     fmt::format("{}(RUNMQLSR.{}) {}", command, port_.value_or(usual_port), rest));
    }

    Destination destination_{.binding = MQCNO_LOCAL_BINDING};
    std::string transport_ = "tcp";
    std::string address_;
    std::optional<std::int64_t> port_;
    std::optional<std::int64_t> backlog_;
};

class Endmqlsr final : public ControlCommand {
public:
    Usage usage() override {
        return {.name = "endmqlsr",
                .summary = "Stop all of a queue manager's listeners",
                .options{
                    {"-m", &name_, "The queue manager, if not the default one", "NAME"},
                    {"-w", &waits_, "Ignored: it always waits"},
                },
                .details = "Exit codes: 0 none is running now, 16 it does not exist, 71 failed.",
                .syntax = Syntax::ibm,
                .misuse_code = static_cast<int>(ExitCode::invalid_parameter)};
    }

private:
    ControlResult<void> act() override {
        const auto found = find_existing(name_);
        if (!found) {
            return failure_of(found);
        }
        if (!found->status.holder) {
            return {};
        }
        const auto stopped = stop_all({std::string{found->name.view()}, MQCNO_LOCAL_BINDING});
        if (!stopped) {
            return fail_with(ExitCode::unexpected_error, "endmqlsr: " + stopped.error().message);
        }
        return {};
    }

    static Result<void> stop_all(const Destination& destination) {
        constexpr std::string_view keyword = "LISTENER(";
        const auto shown = ask(destination, "DISPLAY LSSTATUS(*)");
        if (!shown) {
            return failure_of(shown);
        }
        if (shown->outcome != wire::CommandOutcome::succeeded) {
            return shown->text.starts_with("AMQ8147") ? Result<void>{}
                                                      : fail(server::in_one_line(shown->text));
        }
        for (const auto piece : absl::StrSplit(shown->text, absl::ByAnyChar(" \n)"))) {
            if (const std::string item{piece}; item.starts_with(keyword)) {
                const std::string command =
                    fmt::format("STOP LISTENER('{}') IGNSTATE(YES)", item.substr(keyword.size()));
                if (Result<void> stopped = order(destination, command); !stopped) {
                    return stopped;
                }
            }
        }
        return {};
    }

    std::optional<std::string> name_;
    bool waits_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_runmqlsr() {
    return std::make_unique<Runmqlsr>();
}

std::unique_ptr<Subcommand> make_endmqlsr() {
    return std::make_unique<Endmqlsr>();
}

}  // namespace quoin::cli
