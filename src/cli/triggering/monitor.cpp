#include "cli/triggering/monitor.hpp"

#include <chrono>
#include <cstdio>
#include <map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/terminal/output.hpp"
#include "cli/triggering/child.hpp"
#include "cli/triggering/monitor_calls.hpp"

namespace quoin::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// How often programs in the background are looked at, in milliseconds.
constexpr MQLONG reaping_interval = 500;

/// How long a queue has to trigger again by itself, as it does if its program had opened it.
constexpr std::chrono::milliseconds grace{reaping_interval};

/// Why a trigger message starts nothing.
struct Rejection {
    MQLONG feedback;
    std::string explanation;
};

struct Started {
    Child child;
    Received message;
    /// Such as `Process P for queue Q`.
    std::string title;
    std::string queue;
};

std::string queue_of(const MQTM& trigger) {
    return std::string{unpadded({trigger.QName, MQ_Q_NAME_LENGTH})};
}

/// Anyone who can put a message may have written part of the text.
void say(std::string_view text) {
    fmt::print("{}\n", escaped(text, Layout::one_line));
    static_cast<void>(std::fflush(stdout));
}

tl::unexpected<Rejection> cannot_start(std::string explanation) {
    return tl::unexpected{Rejection{MQFB_APPL_CANNOT_BE_STARTED, std::move(explanation)}};
}

class Monitor {
public:
    Monitor(const OpenQueue& queue, std::string_view queue_manager)
        : queue_(queue), queue_manager_(queue_manager) {}

    Refusal run() {
        say(fmt::format("Waiting for trigger messages on {} of {}.", queue_.name, queue_manager_));
        for (;;) {
            const bool is_idle = background_.empty() && unserved_.empty();
            Outcome<Received> message =
                receive(queue_, is_idle ? MQWI_UNLIMITED : reaping_interval);
            if (!message && message.error().reason != Reason::no_msg_available) {
                return message.error();
            }
            const Outcome<void> handled =
                (message ? handle(*message) : Outcome<void>{}).and_then([&] {
                    reap();
                    nudge_unserved();
                    return queue_.session.commit();
                });
            if (!handled) {
                return handled.error();
            }
        }
    }

private:
    Outcome<void> handle(const Received& message) {
        const std::optional<MQTM> trigger = read_trigger(message.descriptor, message.body);
        if (!trigger) {
            return set_aside_stranger(message);
        }
        const std::string title = fmt::format(
            "Process {} for queue {}", unpadded({trigger->ProcessName, MQ_PROCESS_NAME_LENGTH}),
            queue_of(*trigger));
        const tl::expected<Invocation, Rejection> invocation = vet(*trigger);
        if (!invocation) {
            reject(message, title, invocation.error());
            return {};
        }
        // First, so that a monitor that dies does not start the program twice for one message.
        return queue_.session.commit().map(
            [&] { start(*invocation, message, title, queue_of(*trigger)); });
    }

    /// The message only names a process. What runs comes from the queue manager's definition.
    [[nodiscard]] tl::expected<Invocation, Rejection> vet(const MQTM& trigger) {
        const std::string_view name = unpadded({trigger.ProcessName, MQ_PROCESS_NAME_LENGTH});
        const Outcome<Process> process = inquire_process(queue_.session, name);
        if (!process) {
            return cannot_start(describe(process.error()));
        }
        // Programs serve the queue that they are told of, so a forger must not choose it.
        const Outcome<std::string> wanted = inquire_process_name(queue_.session, queue_of(trigger));
        if (!wanted || *wanted != name) {
            return cannot_start(wanted ? "that is not the queue's PROCESS"
                                       : describe(wanted.error()));
        }
        if (*process != process_claimed_by(trigger)) {
            unserved_.try_emplace(queue_of(trigger), Clock::now());
            return cannot_start("the message does not match the process, so it is forged or stale");
        }
        if (process->type != MQAT_UNIX) {
            return tl::unexpected{Rejection{MQFB_APPL_TYPE_ERROR, "its APPLTYPE is not UNIX"}};
        }
        return invocation_of(*process, trigger, queue_manager_).map_error([](const Error& error) {
            return cannot_start(error.message).value();
        });
    }

    void start(const Invocation& invocation, const Received& message, const std::string& title,
               const std::string& queue) {
        unserved_.erase(queue);
        say(fmt::format("{} starts: {}", title, invocation.script));
        const Result<Child> child = Child::start(invocation);
        if (!child) {
            reject(message, title, {MQFB_APPL_CANNOT_BE_STARTED, child.error().message});
        } else if (invocation.is_background) {
            background_.push_back({*child, message, title, queue});
        } else {
            conclude({*child, message, title, queue}, child->wait());
        }
    }

    void reap() {
        std::erase_if(background_, [this](const Started& started) {
            const std::optional<Ending> ending = started.child.poll();
            if (ending) {
                conclude(started, *ending);
            }
            return ending.has_value();
        });
    }

    void nudge_unserved() {
        std::erase_if(unserved_, [this](const auto& entry) {
            const auto& [queue, since] = entry;
            const bool is_due = Clock::now() - since >= grace;
            if (is_due) {
                nudge(queue_.session, queue);
            }
            return is_due;
        });
    }

    void conclude(const Started& started, const Ending& ending) {
        if (ending.was_killed) {
            unserved_.try_emplace(started.queue, Clock::now());
        }
        if (ending.never_started) {
            reject(started.message, started.title,
                   {MQFB_APPL_CANNOT_BE_STARTED, "the shell gave " + ending.description});
        } else {
            say(fmt::format("{} ended with {}.", started.title, ending.description));
        }
    }

    void reject(const Received& message, std::string_view title, const Rejection& rejection) const {
        say(fmt::format("{} was not started: {}.", title, rejection.explanation));
        report(dead_letter(queue_, message, rejection.feedback), rejection.feedback);
    }

    /// A persistent one is somebody's data. Rather than discard it, the monitor ends.
    [[nodiscard]] Outcome<void> set_aside_stranger(const Received& message) const {
        say(fmt::format("A message on {} is not a trigger message.", queue_.name));
        const Outcome<std::string> kept = dead_letter(queue_, message, MQFB_TM_ERROR);
        if (!kept && message.descriptor.Persistence == MQPER_PERSISTENT) {
            say("It is persistent and cannot be dead-lettered, so it stays.");
            return failure_of(kept);
        }
        report(kept, MQFB_TM_ERROR);
        return {};
    }

    static void report(const Outcome<std::string>& kept, MQLONG feedback) {
        say(kept ? fmt::format("The message goes to {} with reason {}.", *kept, feedback)
                 : fmt::format("The message is discarded: {}.", describe(kept.error())));
    }

    const OpenQueue& queue_;
    std::string_view queue_manager_;
    std::vector<Started> background_;
    /// Queues whose trigger may have been spent with no program opening them, and since when. Such
    /// a queue would otherwise wait for TRIGINT, which by default is eleven days.
    std::map<std::string, Clock::time_point> unserved_;
};

}  // namespace

Refusal monitor_triggers(const OpenQueue& queue, const std::string& queue_manager) {
    return Monitor{queue, queue_manager}.run();
}

}  // namespace quoin::cli
