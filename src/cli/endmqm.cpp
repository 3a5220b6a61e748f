// `endmqm`: ends a queue manager.
#include <chrono>
#include <csignal>
#include <thread>

#include <cmqc.h>

#include "cli/control.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "client/administration.hpp"
#include "server/group/control.hpp"
#include "server/server.hpp"

namespace quoin::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How long `-p` lets a queue manager end by itself.
constexpr auto time_before_kill = 5s;

/// The process that was running the queue manager when the command began.
class RunningServer {
public:
    RunningServer(const Existing& found, bool clients_reconnect)
        : place_(found),
          process_(found.status.holder->process),
          clients_reconnect_(clients_reconnect) {}

    /// Empty once that process has ended, even if another has taken its place.
    [[nodiscard]] std::optional<server::Phase> phase() const {
        const auto status = server::status_of(place_.folder);
        return status && status->holder && status->holder->process == process_
                   ? std::optional{status->holder->phase}
                   : std::nullopt;
    }

    /// Whether it ended in time.
    bool wait_for_end(Clock::time_point deadline = Clock::time_point::max()) const {
        while (phase() && Clock::now() < deadline) {
            std::this_thread::sleep_for(2ms);
        }
        return !phase();
    }

    /// Through its socket, so that its log can say who asked.
    [[nodiscard]] Outcome<void> ask(wire::StopMode mode) const {
        while (phase() == server::Phase::starting) {
            std::this_thread::sleep_for(2ms);
        }
        return Session::connect({std::string{place_.name.view()}, MQCNO_LOCAL_BINDING})
            .and_then([&](const Session& session) {
                return client::request_stop(session.handle(), mode);
            });
    }

    [[nodiscard]] Result<void> send(int signal) const {
        if (process_ == 0) {  // kill() would take it to mean our own process group.
            return fail("it runs in another container, where it must be ended");
        }
        if (phase() && kill(process_, signal) != 0 && errno != ESRCH) {
            return net::cannot("signal", "the queue manager's process");
        }
        return {};
    }

    [[nodiscard]] Result<void> signal_to_stop() const {
        return send(clients_reconnect_ ? SIGTERM : server::stop_for_good_signal);
    }

    Result<void> quiesce() const {
        const auto asked = ask(clients_reconnect_ ? wire::StopMode::quiesce_and_reconnect
                                                  : wire::StopMode::quiesce);
        // One that does not lead, or is handing over, has no queue manager to ask.
        if (!asked && phase() != server::Phase::running &&
            server::group::may_be_replica(place_.folder)) {
            return send(server::quiesce_signal(clients_reconnect_));
        }
        if (asked || phase() != server::Phase::running) {
            return {};
        }
        if (asked.error().reason != Reason::not_authorized) {
            return cannot("ask it to end", asked.error());
        }
        // Whoever may signal the process needs no password to end it.
        return send(server::quiesce_signal(clients_reconnect_)).map([&] {
            while (phase() == server::Phase::running) {
                std::this_thread::sleep_for(2ms);
            }
        });
    }

    Result<void> end_immediately() const {
        // One that is quiescing takes no new connection.
        const auto asked = ask(clients_reconnect_ ? wire::StopMode::immediate_and_reconnect
                                                  : wire::StopMode::immediate);
        return (asked ? Result<void>{} : signal_to_stop()).map([&] { wait_for_end(); });
    }

    /// Uses signals alone, because the process may be beyond answering.
    Result<void> end_preemptively() const {
        return signal_to_stop()
            .and_then([&] {
                return wait_for_end(Clock::now() + time_before_kill) ? Result<void>{}
                                                                     : send(SIGKILL);
            })
            .map([&] {
                wait_for_end();
                if (auto lock = server::FolderLock::acquire(place_.folder)) {
                    lock->record(server::Ending::preemptively);
                }
            });
    }

private:
    Existing place_;
    pid_t process_;
    bool clients_reconnect_;
};

class Endmqm final : public ControlCommand {
public:
    Usage usage() override {
        constexpr std::int64_t longest = 999'999'999;
        return {
            .name = "endmqm",
            .summary = "End a queue manager",
            .options{
                {"-c", &controlled_, "End when all applications have gone; do not wait (default)"},
                {"-w", &wait_, "The same, but wait"},
                {"-i", &immediate_, "Finish the calls in progress, break connections and end"},
                {"-p", &preemptive_, "The same, but kill the process if that takes over 5 seconds"},
                {"-t", Number{&immediate_after_, 0, longest}, "Wait this long, then do as -i",
                 "SECONDS"},
                {"-tp", Number{&preemptive_after_, 0, longest}, "Wait this long, then do as -p",
                 "SECONDS"},
                {"-r", &reconnect_,
                 "Ask reconnectable clients to reconnect; otherwise they give up"},
                {"-s", &reconnect_, "The same as -r. In a group, another replica takes over"},
                {"-x", &only_follower_, "End it only if it is a replica that does not lead"},
                quiet_option(),
                {"NAME", &name_, "The queue manager", {}, Presence::required},
            },
            .details =
                "No way of ending loses a committed persistent message.\n"
                "Exit codes: 0 done, 16 it does not exist, 39 bad parameter, 40 it is not "
                "running,\n"
                "71 failed, 72 bad name.",
            .syntax = Syntax::ibm,
            .misuse_code = static_cast<int>(ExitCode::invalid_parameter),
        };
    }

private:
    ControlResult<void> act() override {
        if (int{controlled_} + int{wait_} + int{immediate_} + int{preemptive_} > 1 ||
            (immediate_after_ && preemptive_after_)) {
            return fail_with(ExitCode::invalid_parameter,
                             "endmqm: give only one of -c, -w, -i and -p, and one of -t and -tp");
        }
        const auto found = find_existing(name_);
        if (!found) {
            return failure_of(found);
        }
        if (!found->status.holder) {
            return fail_with(ExitCode::not_available,
                             "AMQ8146E: Quoin queue manager not available.\nIt is not running.");
        }
        if (only_follower_ && found->status.holder->phase != server::Phase::replica) {
            return fail_with(
                ExitCode::not_available,
                "endmqm: -x ends only a replica that does not lead, which this is not");
        }
        if (const auto ended = end(RunningServer{*found, reconnect_}); !ended) {
            return fail_with(ExitCode::unexpected_error, "endmqm: " + ended.error().message);
        }
        return {};
    }

    Result<void> end(const RunningServer& running) const {
        const auto say_ended = [&] { say("Quoin queue manager '{}' ended.", name_); };
        if (immediate_ || preemptive_) {
            say("Quoin queue manager '{}' ending.", name_);
            return (preemptive_ ? running.end_preemptively() : running.end_immediately())
                .map(say_ended);
        }
        if (auto asked = running.quiesce(); !asked) {
            return asked;
        }
        const auto limit = immediate_after_ ? immediate_after_ : preemptive_after_;
        if (!wait_ && !limit) {
            say("Quiesce request accepted. The queue manager will stop when all outstanding work\n"
                "is complete.");
            return {};
        }
        say("Waiting for queue manager '{}' to end.", name_);
        if (running.wait_for_end(limit ? Clock::now() + std::chrono::seconds{*limit}
                                       : Clock::time_point::max())) {
            say_ended();
            return {};
        }
        return (preemptive_after_ ? running.end_preemptively() : running.end_immediately())
            .map(say_ended);
    }

    std::string name_;
    bool controlled_ = false;
    bool wait_ = false;
    bool immediate_ = false;
    bool preemptive_ = false;
    bool reconnect_ = false;
    bool only_follower_ = false;
    std::optional<std::int64_t> immediate_after_;
    std::optional<std::int64_t> preemptive_after_;
};

}  // namespace

std::unique_ptr<Subcommand> make_endmqm() {
    return std::make_unique<Endmqm>();
}

}  // namespace quoin::cli
