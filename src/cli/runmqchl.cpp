// `runmqchl` and `runmqchi`. Channels and their initiator are part of the queue manager's process,
// so these only ask that to start them.
#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "admin/mqsc/spelling.hpp"
#include "cli/orders.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/interruption.hpp"
#include "server/scripts.hpp"

namespace quoin::cli {
namespace {

using admin::mqsc::in_quotes;

/// The value in a display, which for these two keywords has no round bracket. Empty if it lacks it.
std::string value_in(std::string_view display, std::string_view keyword) {
    const std::size_t place = display.find(fmt::format(" {}(", keyword));
    if (place == std::string_view::npos) {
        return {};
    }
    display.remove_prefix(place + keyword.size() + 2);
    return std::string{display.substr(0, display.find(')'))};
}

class Runmqchl final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "runmqchl",
                .summary = "Have a running queue manager start a channel, and wait until that ends",
                .options{
                    {"-c", &channel_, "The channel", "CHANNEL"},
                    {"-m", &destination_.queue_manager, "The queue manager, if not the default one",
                     "NAME"},
                },
                .details =
                    "A signal ends the channel too. After an error, the queue manager goes on\n"
                    "retrying as the channel's definition says.\n"
                    "Exit codes: 0 it has ended normally, 20 it could not start, or has failed.",
                .syntax = Syntax::ibm,
                .misuse_code = exit_not_run};
    }

    int run() override {
        if (channel_.empty()) {
            return exit_code_for("runmqchl", fail("name the channel with -c"));
        }
        note_interruptions();
        return exit_code_for("runmqchl", order(destination_, about("START CHANNEL")).and_then([&] {
            return await_end();
        }));
    }

private:
    [[nodiscard]] std::string about(std::string_view command) const {
        return fmt::format("{}({})", command, in_quotes(channel_));
    }

    [[nodiscard]] Result<void> await_end() const {
        while (!was_interrupted()) {
            const auto shown = ask(destination_, about("DISPLAY CHSTATUS"));
            if (!shown) {
                return failure_of(shown);
            }
            if (shown->outcome != wire::CommandOutcome::succeeded) {
                const bool is_inactive = shown->text.starts_with("AMQ8420");
                return is_inactive ? Result<void>{} : fail(server::in_one_line(shown->text));
            }
            const std::string status = value_in(shown->text, "STATUS");
            if (status == "INACTIVE" || status == "STOPPED" || status == "RETRYING") {
                const std::string error = value_in(shown->text, "LASTERR");
                return error.empty() ? Result<void>{} : fail(error);
            }
            std::this_thread::sleep_for(std::chrono::milliseconds{200});
        }
        return order(destination_, about("STOP CHANNEL") + " STATUS(INACTIVE) IGNSTATE(YES)");
    }

    Destination destination_{.binding = MQCNO_LOCAL_BINDING};
    std::string channel_;
};

class Runmqchi final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "runmqchi",
                .summary = "Have a running queue manager start the channels that a queue triggers",
                .options{
                    {"-q", &queue_, "The initiation queue (SYSTEM.CHANNEL.INITQ)", "QUEUE"},
                    {"-m", &destination_.queue_manager, "The queue manager, if not the default one",
                     "NAME"},
                },
                .details =
                    "It returns at once. The initiator runs until the queue manager ends.\n"
                    "Exit codes: 0 started, 20 failed.",
                .syntax = Syntax::ibm,
                .misuse_code = exit_not_run};
    }

    int run() override {
        return exit_code_for("runmqchi", order(destination_, fmt::format("START CHINIT INITQ({})",
                                                                         in_quotes(queue_))));
    }

private:
    Destination destination_{.binding = MQCNO_LOCAL_BINDING};
    std::string queue_ = "SYSTEM.CHANNEL.INITQ";
};

}  // namespace

std::unique_ptr<Subcommand> make_runmqchl() {
    return std::make_unique<Runmqchl>();
}

std::unique_ptr<Subcommand> make_runmqchi() {
    return std::make_unique<Runmqchi>();
}

}  // namespace quoin::cli
