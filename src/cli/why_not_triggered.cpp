// `quoin why-not-triggered`: each condition for triggering a queue, and whether it holds.
#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

class WhyNotTriggered final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "why-not-triggered",
                .summary = "List the conditions for triggering a queue, and whether each holds",
                .options = {{"QUEUE", &queue_, "A local queue", {}, Presence::required},
                            manager_option(destination_)},
                .details = "Exit codes: 0 listed, 1 failed or not running, 2 bad command line."};
    }

    int run() override {
        const StandardOutput output;
        const auto shown =
            report().and_then([&](const std::string& text) { return output.write(text); });
        return shown ? 0 : complain("why-not-triggered", shown.error());
    }

private:
    [[nodiscard]] Result<std::string> report() const {
        if (!is_valid_name(queue_)) {
            return fail(fmt::format("'{}' is not a valid name for a queue", escaped(queue_)));
        }
        const auto session = Session::connect(destination_);
        if (!session) {
            return cannot("connect", session.error());
        }
        const auto response =
            client::run_command(session->handle(), fmt::format("DISPLAY TRIGGER('{}')", queue_));
        if (!response) {
            return cannot("ask about " + queue_, response.error());
        }
        if (response->outcome != wire::CommandOutcome::succeeded) {
            return fail(response->text.substr(0, response->text.find_last_not_of('\n') + 1));
        }
        return response->text;
    }

    Destination destination_;
    std::string queue_;
};

}  // namespace

std::unique_ptr<Subcommand> make_why_not_triggered() {
    return std::make_unique<WhyNotTriggered>();
}

}  // namespace quoin::cli
